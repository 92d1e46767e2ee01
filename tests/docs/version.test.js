import assert from 'node:assert/strict';
import { test } from 'node:test';
import { read } from './pages.js';

test('every file that states the version agrees with package.json', () => {
  const { version } = JSON.parse(read('package.json'));
  for (const [path, pattern] of [
    ['package-lock.json', /"version": "(.*)"/],
    ['override/package.json', /"version": "(.*)"/],
    ['CMakeLists.txt', /stridewise VERSION (\S+)/],
    ['CHANGELOG.md', /^## (.*)/m],
  ]) {
    assert.equal(pattern.exec(read(path))[1], version, path);
  }
});
