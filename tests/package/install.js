import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { root } from '../../scripts/lib/run.js';

/** Runs a program in a folder and gives its output. A failure's message has all that it printed. */
export function runIn(cwd, program, args, options = {}) {
  try {
    return execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe', ...options });
  } catch (error) {
    error.message += `\n${error.stdout}`;
    throw error;
  }
}

/** A folder outside the checkout, removed when the test file ends. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'stridewise-')));
  after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A user's project, with the files of app/ and no dependency yet. */
export function createProject() {
  const project = temporaryFolder();
  cpSync(join(root, 'tests/package/app'), project, { recursive: true });
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  return project;
}

/** Packs dist/ as it stands, and installs the tarball in a new project. */
export function installTarball() {
  const project = createProject();
  // npm 10 runs `prepare` despite --ignore-scripts, which would rebuild dist/ under other tests.
  const pack = ['pack', '--ignore-scripts', '--script-shell=true', '--json'];
  const [packed] = JSON.parse(runIn(root, 'npm', [...pack, '--pack-destination', project]));
  const tarball = join(project, packed.filename);
  runIn(project, 'npm', ['install', '--offline', '--no-audit', '--no-fund', tarball]);
  return { project, tarball, files: packed.files.map(({ path }) => path) };
}

/** Runs an ES module's source in a new Node process, and parses the JSON that it prints. */
export const evaluate = (project, source, nodeFlags = []) =>
  JSON.parse(runIn(project, process.execPath, [...nodeFlags, '--input-type=module', '-e', source]));

/** A copy of the installed package on which `init` has not been called. */
export function freshInstance(project) {
  const require = createRequire(join(project, '/'));
  delete require.cache[require.resolve('stridewise')];
  return require('stridewise');
}
