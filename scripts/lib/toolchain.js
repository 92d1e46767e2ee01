// Finds or installs the compilers. docs/building.md describes the routes.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { announce, findProgram, run } from './run.js';

const EMSCRIPTEN_VERSION = '4.0.9';

/** Downloads shared by all clones. */
export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'stridewise');
const tools = process.env.STRIDEWISE_TOOLS || join(cache, 'toolchain-1');
const prefix = join(tools, 'main');
const binaryen = join(tools, 'binaryen');
const emsdk = join(tools, 'emsdk');

/**
 * The environment for build commands. It is for them alone: conda's prefix has its own Node.
 * @returns {NodeJS.ProcessEnv}
 */
export function toolchain() {
  if (hasCondaTools()) return condaEnvironment();
  if (findProgram('em++')) return process.env;
  const conda = findProgram('micromamba', 'mamba', 'conda');
  if (!conda) return emsdkEnvironment();
  installCondaTools(conda);
  return condaEnvironment();
}

/** Binaryen is installed last, so an interrupted installation does not count. */
function hasCondaTools() {
  return existsSync(join(binaryen, 'bin/wasm-opt'));
}

/** @param {string} conda */
function installCondaTools(conda) {
  announce(`Installing the toolchain into ${tools} (once)`);
  /** @type {(folder: string, packages: string[]) => void} */
  const create = (folder, packages) => {
    rmSync(folder, { recursive: true, force: true });
    run(conda, [
      'create',
      '-y',
      '-p',
      folder,
      '--override-channels',
      '-c',
      'conda-forge',
      ...packages,
    ]);
  };
  // conda-forge's Catch2 needs a newer libstdc++ than many systems have.
  const gcc = `gxx_linux-${process.arch === 'arm64' ? 'aarch64' : '64'}=14`;
  create(prefix, [
    `emscripten=${EMSCRIPTEN_VERSION}`,
    ...['catch2=3', 'libhwy=1.4', 'cmake', 'ninja', 'clang-tools=21'],
    ...(process.platform === 'linux' ? [gcc] : []),
  ]);
  // This Emscripten package pins a binaryen too old for its own optimised link.
  create(binaryen, ['binaryen=121']);
}

function condaEnvironment() {
  const bin = join(prefix, 'bin');
  const gcc = readdirSync(bin).find((name) => name.endsWith('-conda-linux-gnu-g++'));
  return {
    ...pathWith(bin),
    ...(gcc && { CXX: join(bin, gcc) }),
    CMAKE_PREFIX_PATH: prefix,
    EM_BINARYEN_ROOT: binaryen,
  };
}

function emsdkEnvironment() {
  if (!existsSync(join(emsdk, '.emscripten'))) {
    announce(`Installing emsdk into ${emsdk} (once)`);
    rmSync(emsdk, { recursive: true, force: true });
    run('git', ['clone', '--depth=1', 'https://github.com/emscripten-core/emsdk.git', emsdk]);
    run(join(emsdk, 'emsdk'), ['install', EMSCRIPTEN_VERSION]);
    run(join(emsdk, 'emsdk'), ['activate', EMSCRIPTEN_VERSION]);
  }
  return pathWith(join(emsdk, 'upstream/emscripten'));
}

/** @param {string} folder */
function pathWith(folder) {
  return { ...process.env, PATH: folder + delimiter + process.env.PATH };
}
