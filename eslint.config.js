import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['**/build/', '**/dist/']),
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { eqeqeq: ['error', 'smart'], 'no-var': 'error', 'prefer-const': 'error' },
  },
  { files: ['**/*.{ts,mts,cts}'], extends: [ts.configs.recommended] },
  // Tests pass malformed arguments on purpose.
  { files: ['tests/**'], rules: { 'no-sparse-arrays': 'off' } },
);
