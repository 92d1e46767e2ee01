import { defineConfig } from 'vite';

export default defineConfig({
  // Relative links, so that the built files work under any path.
  base: './',
  build: { outDir: '../build/web', emptyOutDir: true },
  worker: { format: 'es' },
  // Only a worker imports it, and finding it late would make the development server reload the page.
  optimizeDeps: { exclude: ['@huggingface/tokenizers'] },
});
