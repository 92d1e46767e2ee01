import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { root, ScriptError } from './run.js';
import { toolchain } from './toolchain.js';

/** As in `src/ops`: what the build also compiles as one unit. @param {string} file */
const topFolder = (file) => dirname(file).split('/').slice(0, 2).join('_');

/**
 * Writes one source per top folder that includes its files, since most of the time goes to the
 * standard library and Highway. The longest come last.
 * @param {string[]} files
 */
function writeUnitySources(files) {
  const out = join(root, 'build/tidy');
  mkdirSync(out, { recursive: true });
  return [...new Set(files.map(topFolder))]
    .map((folder) => ({ folder, members: files.filter((file) => topFolder(file) === folder) }))
    .sort((a, b) => a.members.length - b.members.length)
    .map(({ folder, members }) => {
      const source = join(out, `${folder}.cpp`);
      writeFileSync(source, members.map((file) => `#include "${join(root, file)}"\n`).join(''));
      return source;
    });
}

/**
 * Runs clang-tidy, with the compiler's warnings, on the sources as the wasm target sees them.
 * @param {string[]} files
 */
export async function tidy(files) {
  const env = toolchain();
  const wasm = ['-msimd128', '-fwasm-exceptions'];
  const target = execFileSync('em++', ['--cflags', ...wasm], { env, encoding: 'utf8' });
  const flags = [
    ...target.trim().split(' '),
    ...[...wasm, '-std=c++20', '-Wall', '-Wextra', '-Wno-unused-command-line-argument'],
    ...['-DHWY_COMPILE_ONLY_STATIC', '-Isrc', '-Itests/native'],
    ...['-isystem', 'node_modules/protozero/include'],
    ...['-idirafter', join(env.CMAKE_PREFIX_PATH ?? '/usr', 'include')],
  ];
  const queue = writeUnitySources(files);
  let failed = false;
  const work = async () => {
    for (let source; (source = queue.pop());) {
      const args = ['--quiet', '--checks=clang-diagnostic-*', source, '--', ...flags];
      await promisify(execFile)('clang-tidy', args, { env, cwd: root, maxBuffer: 2 ** 28 }).catch(
        (error) => {
          console.error(error.stdout || error.message);
          failed = true;
        },
      );
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (failed) throw new ScriptError('clang-tidy failed');
}
