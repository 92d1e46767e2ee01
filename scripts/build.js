import { parseArgs } from 'node:util';
import { buildNativeTests } from './lib/cmake.js';
import { buildPackage } from './lib/package-build.js';
import { installPackages } from './lib/packages.js';
import { main, run, ScriptError } from './lib/run.js';

const USAGE = `Usage: node scripts/build.js [wasm] [--dev]
       node scripts/build.js native|sanitize|races [test files] [-- Catch2 arguments]

wasm      builds the package into dist/; --dev links quickly, keeps names and emits no types
native    builds the C++ tests, or only those in the given files, and runs them
sanitize  does the same under the address and undefined-behaviour sanitizers
races     does the same under the thread sanitizer, with all work shared between three threads`;

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { dev: { type: 'boolean' } },
    allowPositionals: true,
  });
  const [target = 'wasm', ...rest] = positionals;
  if (target === 'wasm') {
    await buildPackage(values.dev ? 'dev' : 'release');
  } else if (target === 'native' || target === 'sanitize' || target === 'races') {
    const files = rest.filter((argument) => argument.endsWith('.cpp'));
    const catchArguments = rest.filter((argument) => !files.includes(argument));
    installPackages();
    const env = { ...(target === 'races' && { STRIDEWISE_THREADS: '3' }), ...process.env };
    run(buildNativeTests(target, files), catchArguments, { env });
  } else {
    throw new ScriptError(USAGE);
  }
});
