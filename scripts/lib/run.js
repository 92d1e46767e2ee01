import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The checkout. */
export const root = fileURLToPath(new URL('../..', import.meta.url));

/** A failure that its message explains, so that a stack trace would only be noise. */
export class ScriptError extends Error {}

/**
 * Runs a program in the checkout with its output shown, and throws if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  const result = spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options });
  if (result.status === 0) return;
  const cause = result.error?.message ?? result.signal ?? `exit code ${result.status}`;
  throw new ScriptError(`${program} failed (${cause})`);
}

/**
 * Runs the command of an installed npm package.
 * @param {string} name
 * @param {string[]} args
 */
export function runPackage(name, args) {
  run(join(root, 'node_modules/.bin', name), args);
}

/**
 * The path of the first of these programs that is on PATH.
 * @param {...string} names
 */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** @param {string} title */
export function announce(title) {
  console.error(`\n== ${title}`);
}

/**
 * Runs a script's body, and turns a ScriptError into its message and a failing exit code.
 * @param {() => void | Promise<void>} body
 */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}
