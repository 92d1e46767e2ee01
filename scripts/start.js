// Sets up, builds, runs the example, and serves the demo. Arguments go to Vite: `-- --port 8000`.
import { buildPackage } from './lib/package-build.js';
import { announce, main, run, runPackage } from './lib/run.js';

await main(async () => {
  await buildPackage();
  announce('The five core operators, from examples/core.js');
  run(process.execPath, ['examples/core.js']);
  announce('Serving the demo; Ctrl+C stops it');
  runPackage('vite', ['web', '--host=127.0.0.1', '--clearScreen=false', ...process.argv.slice(2)]);
});
