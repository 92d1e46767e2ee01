import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { downloadSize } from '../scripts/lib/download-size.js';
import { installPackages } from '../scripts/lib/packages.js';

installPackages('web/transformers');
process.env.VITE_DOWNLOAD_SIZE = downloadSize();

/** `vitePlugin()` swaps by name, and in its own clone no node_modules holds the package. */
const ort = fileURLToPath(new URL('../dist/ort.js', import.meta.url));

/** These give the page shared memory, and so threads. Without them it runs on one. */
const headers = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};

export default defineConfig({
  // Relative links, so that the built files work under any path.
  base: './',
  resolve: { alias: [{ find: /^onnxruntime-.*/, replacement: ort }] },
  server: { headers },
  preview: { headers },
  build: { outDir: '../build/web', emptyOutDir: true },
  worker: { format: 'es' },
  // Only workers import them, and finding them late would make the development server reload the page.
  optimizeDeps: { exclude: ['@huggingface/tokenizers', '@huggingface/transformers'] },
});
