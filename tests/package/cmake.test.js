import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { buildNativeLibrary } from '../../scripts/lib/cmake.js';
import { root } from '../../scripts/lib/run.js';
import { toolchain } from '../../scripts/lib/toolchain.js';
import { runIn, temporaryFolder } from './install.js';

test('a C++ project finds and links the installed library', () => {
  const folder = temporaryFolder();
  const cmake = (...args) => runIn(folder, 'cmake', args, { env: toolchain() });
  const prefix = join(folder, 'prefix');
  cmake('--install', buildNativeLibrary(), '--prefix', prefix);
  cmake('-S', join(root, 'tests/package/consumer'), '-B', '.', `-DCMAKE_PREFIX_PATH=${prefix}`);
  cmake('--build', '.');
  assert.equal(runIn(folder, join(folder, 'consumer'), []), '12 17\n');
});
