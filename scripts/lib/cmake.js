// The CMake builds under build/.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { findProgram, root, run } from './run.js';
import { toolchain } from './toolchain.js';

/** A first build is quicker in large units; a compiler cache hits more often in small ones. */
const editing = () => Boolean(process.env.CMAKE_CXX_COMPILER_LAUNCHER);

/**
 * Configures build/<name>, unless it already has these settings, and returns its path.
 * @param {string} name
 * @param {Record<string, string>} settings CMake cache variables
 */
function configure(name, settings) {
  const env = toolchain();
  const folder = join(root, 'build', name);
  const launcher = { CMAKE_CXX_COMPILER_LAUNCHER: env.CMAKE_CXX_COMPILER_LAUNCHER ?? '' };
  const args = ['-S', root, '-B', folder, '--log-level=WARNING'];
  if (findProgram('ninja') || env.CMAKE_PREFIX_PATH) args.push('-GNinja');
  args.push(
    ...Object.entries({ ...launcher, ...settings }).map(([key, value]) => `-D${key}=${value}`),
  );

  const stamp = join(folder, 'arguments.txt');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== args.join('\n')) {
    if (name === 'release' || name === 'dev') run('emcmake', ['cmake', ...args], { env });
    else run('cmake', args, { env });
    writeFileSync(stamp, args.join('\n'));
  }
  return folder;
}

/**
 * @param {string} folder
 * @param {string} target
 */
function build(folder, target) {
  const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL || String(availableParallelism());
  run('cmake', ['--build', folder, '--target', target, '--parallel', jobs], { env: toolchain() });
}

/**
 * Builds stridewise.wasm and its glue, stridewise.js, and returns their folder.
 * @param {'release' | 'dev'} name
 */
export function buildWasm(name) {
  const folder = configure(name, {
    // The targets choose their own optimisation levels.
    CMAKE_CXX_FLAGS_RELEASE: '-DNDEBUG',
    STRIDEWISE_DEV: name === 'dev' ? 'ON' : 'OFF',
  });
  build(folder, 'stridewise_module');
  return folder;
}

/**
 * @param {'native' | 'sanitize' | 'races'} name
 * @param {string[]} testFiles
 */
function configureNative(name, testFiles) {
  return configure(name, {
    CMAKE_BUILD_TYPE: 'Debug',
    CMAKE_CXX_FLAGS_DEBUG: name === 'native' ? '' : '-g1',
    STRIDEWISE_SANITIZE: name === 'sanitize' ? 'ON' : 'OFF',
    STRIDEWISE_SANITIZE_THREADS: name === 'races' ? 'ON' : 'OFF',
    STRIDEWISE_DEV: editing() ? 'ON' : 'OFF',
    STRIDEWISE_TEST_FILES: testFiles.map((file) => resolve(file)).join(';'),
  });
}

/** Builds the native library and returns its build folder. */
export function buildNativeLibrary() {
  const folder = configureNative('native', []);
  build(folder, 'stridewise');
  return folder;
}

/**
 * Builds the Catch2 binary and returns its path.
 * @param {'native' | 'sanitize' | 'races'} name
 * @param {string[]} [files] the test files to build; all if empty
 */
export function buildNativeTests(name, files = []) {
  const folder = configureNative(name, files);
  build(folder, 'stridewise_tests');
  return join(folder, 'stridewise_tests');
}

/** Builds the libFuzzer program and returns its path. */
export function buildFuzzer() {
  const folder = configure('fuzz', {
    CMAKE_BUILD_TYPE: 'Debug',
    CMAKE_CXX_COMPILER: 'clang++',
    CMAKE_CXX_FLAGS_DEBUG: '-g1',
    STRIDEWISE_DEV: editing() ? 'ON' : 'OFF',
    STRIDEWISE_FUZZ: 'ON',
    STRIDEWISE_SANITIZE: 'ON',
  });
  build(folder, 'stridewise_fuzz');
  return join(folder, 'stridewise_fuzz');
}
