import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import { serve } from '../support/server.js';
import { evaluate, freshInstance, installTarball } from './install.js';

const { project } = installTarball();
const path = join(project, 'node_modules/stridewise/dist/stridewise.wasm');
const bytes = readFileSync(path);
const EMPTY_MODULE = new Uint8Array([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);
/** Imports the function x.y. */
const FOREIGN_MODULE = new Uint8Array([
  ...EMPTY_MODULE,
  1,
  4,
  1,
  0x60,
  0,
  0,
  2,
  7,
  1,
  1,
  120,
  1,
  121,
  0,
  0,
]);

const answer = (type, body) => (_, response) => response.setHeader('content-type', type).end(body);
const server = await serve(null, {
  routes: {
    '/typed': answer('application/wasm', bytes),
    '/untyped': answer('application/octet-stream', bytes),
    '/page': answer('text/html', '\n<!DOCTYPE html>'),
    '/truncated': answer('application/wasm', bytes.subarray(0, 5000)),
    '/dropped': (request) => request.destroy(),
  },
});
after(server.close);

const works = (sw) => assert.equal(sw.sum([1, 2, 3]).item(), 6);

for (const [kind, wasm] of Object.entries({
  'a path': path,
  'a file URL': pathToFileURL(path),
  'an http URL': new URL('typed', server.url),
  'a URL with another content type': `${server.url}untyped`,
  'a Buffer': bytes,
  'an ArrayBuffer': new Uint8Array(bytes).buffer,
  'bytes from another realm': runInNewContext('new Uint8Array(bytes).buffer', { bytes }),
  'a compiled module': new WebAssembly.Module(bytes),
})) {
  test(`init takes ${kind}`, async () => {
    const sw = freshInstance(project);
    await sw.init({ wasm });
    works(sw);
  });
}

for (const [kind, wasm, cause] of [
  ['a 404', `${server.url}absent`, /status 404/],
  ['an HTML page', `${server.url}page`, /HTML page/],
  ['a truncated download', `${server.url}truncated`, /WebAssembly\.compile/],
  ['a dropped connection', `${server.url}dropped`, /fetch failed/],
  ['a missing file', join(project, 'absent.wasm'), /ENOENT/],
  ['bytes that are not wasm', new Uint8Array(16), /magic word/],
  ['a module with other imports', FOREIGN_MODULE, /not the stridewise\.wasm/],
  ['a module with other exports', EMPTY_MODULE, /not the stridewise\.wasm/],
]) {
  test(`init names ${kind}, and can be called again`, async () => {
    const sw = freshInstance(project);
    const error = await sw.init({ wasm }).catch((thrown) => thrown);
    assert.ok(error instanceof sw.TensorError);
    assert.equal(error.code, 'state');
    assert.match(error.message, cause);
    if (typeof wasm === 'string') assert.ok(error.message.includes(wasm), error.message);
    assert.throws(() => sw.zeros([1]), { code: 'state', message: /init/ });
    await sw.init();
    works(sw);
  });
}

test('init rejects bad options', async () => {
  const sw = freshInstance(project);
  for (const maxBytes of [0, -1, 2 ** 22 - 1, 2 ** 32 + 1, 5e6 + 0.5, NaN, '8000000', Symbol()]) {
    await assert.rejects(sw.init({ maxBytes }), { code: 'value', message: /maxBytes/ });
  }
  for (const wasm of [5, {}, [0, 97]]) {
    await assert.rejects(sw.init({ wasm }), { code: 'value', message: /wasm must be/ });
  }
  await assert.rejects(sw.init({ url: path }), { code: 'value', message: /url.*wasm, maxBytes/ });
  for (const options of [path, bytes, pathToFileURL(path)]) {
    await assert.rejects(sw.init(options), { code: 'value' });
  }
  await sw.init({ maxBytes: 2 ** 22 });
  works(sw);
});

test('repeated and concurrent calls share one heap', async () => {
  const sw = freshInstance(project);
  const first = sw.init({ maxBytes: 2 ** 24 }).then(() => sw.tensor([1, 2]));
  await Promise.all([first, sw.init(), sw.init({ maxBytes: 2 ** 24 })]);
  await sw.init({ wasm: bytes });
  await assert.rejects(sw.init({ maxBytes: 2 ** 25 }), { code: 'state', message: /16777216/ });
  assert.deepEqual((await first).toArray(), [1, 2]);
  assert.equal(sw.memory().tensors, 1);
});

for (const [feature, flag, skip] of [
  ['WebAssembly SIMD128', '--no-enable-sse4-1', process.arch !== 'x64' && 'the flag is for x86'],
  ['WebAssembly', '--jitless', false],
]) {
  test(`init says that the engine lacks ${feature}, and what works`, { skip }, () => {
    const source = `
      import { init } from 'stridewise';
      await init().catch(({ code, message }) => console.log(JSON.stringify({ code, message })));`;
    const { code, message } = evaluate(project, source, [flag]);
    assert.equal(code, 'state');
    assert.match(
      message,
      new RegExp(`lacks ${feature};.*Chrome.*Firefox 100, Safari 16.4 and Node 20`),
    );
  });
}
