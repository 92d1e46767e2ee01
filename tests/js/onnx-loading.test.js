// Where loadOnnx takes a model and its external data from.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { after, afterEach, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import * as sw from 'stridewise';
import { externalTensor, model, tensor } from '../support/onnx/build.js';
import { runOnce } from '../support/onnx/run.js';

await sw.init();
afterEach(() => assert.equal(sw.memory().bytes, 0));

const y = Array.from({ length: 30000 }, (_, i) => i);
const bytes = model({ weights: [tensor('y', 'int32', [y.length], y)] });

const root = mkdtempSync(join(tmpdir(), 'stridewise-'));
const folder = join(root, 'model');
mkdirSync(join(folder, 'weights'), { recursive: true });
after(() => rmSync(root, { recursive: true }));

function save(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const routes = {
  '/model.onnx': (response) => response.end(bytes),
  '/zipped.onnx': (response) => response.setHeader('content-encoding', 'gzip').end(gzipSync(bytes)),
  '/stalled.onnx': (response) =>
    response.setHeader('content-length', bytes.length).write(bytes.subarray(0, 99)),
  '/dropped.onnx': (response) => response.write(bytes.subarray(0, 99), () => response.destroy()),
  '/huge.onnx': (response) => response.setHeader('content-length', 2 ** 33).write('\x08'),
  '/page.onnx': (response) => response.end('<!doctype html><title>Sign in</title>'),
  '/external.onnx': (response) => response.end(external('w.bin')),
  '/w.bin': (response) => response.end(Buffer.from(data.buffer)),
  '/missing.onnx': (response) => response.writeHead(404).end('<html>'),
};
const server = createServer((request, response) => routes[request.url.split('?')[0]](response));
// On a busy machine, closing an idle connection would race with the next request.
server.keepAliveTimeout = 0;
await once(server.listen(0, '127.0.0.1'), 'listening');
const url = (name) => `http://127.0.0.1:${server.address().port}/${name}.onnx`;
after(() => server.close().closeAllConnections());

function inChunks(size) {
  const chunks = [];
  for (let at = 0; at < bytes.length; at += size)
    chunks.push(bytes.subarray(at, at + size), new Uint8Array(0));
  return new Response(ReadableStream.from(chunks));
}

test('a model loads from bytes, a URL, a Response, a Blob or a path', async () => {
  const path = save('plain.onnx', bytes);
  const foreign = runInNewContext(`new Uint8Array(${bytes.length})`);
  foreign.set(bytes);
  const offset = Buffer.concat([Buffer.alloc(3), bytes]);
  const sources = [
    bytes,
    foreign.buffer,
    new DataView(offset.buffer, offset.byteOffset + 3, bytes.length),
    url('model'),
    new URL(url('zipped')),
    await fetch(url('model')),
    inChunks(777),
    new Blob([bytes]),
    path,
    pathToFileURL(path),
  ];
  for (const source of sources) {
    const reports = [];
    assert.deepEqual(await runOnce(source, {}, { onProgress: (report) => reports.push(report) }), {
      y,
    });
    assert.deepEqual(reports.at(-1), { loaded: bytes.length, total: bytes.length });
    reports.forEach(({ loaded, total = bytes.length }, i) => {
      assert.ok(loaded >= (reports[i - 1]?.loaded ?? 0) && total === bytes.length);
    });
  }
});

test("a view of the heap survives the heap's growth", async () => {
  const size = sw.memory().heapBytes;
  const large = sw.tensor(model({ weights: [tensor('y', 'uint8', [size], new Uint8Array(size))] }));
  const graph = await sw.loadOnnx(large.view());
  assert.deepEqual(graph.outputs.y.shape, [size]);
  graph.dispose();
  large.dispose();
});

test('a file that cannot be read is named, with the cause', async () => {
  const used = new Response(bytes);
  await used.arrayBuffer();
  const locked = new Response(bytes);
  locked.body.getReader();
  const cases = [
    [url('missing'), /missing\.onnx: HTTP 404/],
    [url('dropped'), /cannot read http.*dropped\.onnx/],
    [used, /has been read already/],
    [locked, /has been read already/],
    [new Response(null), /the file is empty/],
    [join(folder, 'absent.onnx'), /absent\.onnx: ENOENT/],
    [folder, /not a regular file/],
    [url('huge'), /larger than the limit/, 'memory'],
    [42, /the model must be bytes, a URL/, 'value'],
  ];
  for (const [source, message, code = 'model'] of cases) {
    await assert.rejects(sw.loadOnnx(source), { name: 'TensorError', code, message });
  }
});

test('bad options are refused', async () => {
  const cases = [
    { optimise: true },
    { optimize: 1 },
    { signal: {} },
    { onProgress: 1 },
    { externalData: 'a' },
    { externalData: [{}] },
  ];
  for (const options of cases) await assert.rejects(sw.loadOnnx(bytes, options), { code: 'value' });
});

test("an abort rejects with the signal's reason, before or during a download", async () => {
  const reason = new Error('enough');
  const isReason = (error) => error === reason;
  await assert.rejects(sw.loadOnnx(bytes, { signal: AbortSignal.abort(reason) }), isReason);
  for (const source of [url('stalled'), await fetch(url('stalled'))]) {
    const controller = new AbortController();
    const onProgress = ({ total }) => {
      assert.equal(total, bytes.length);
      setImmediate(() => controller.abort(reason));
    };
    await assert.rejects(sw.loadOnnx(source, { signal: controller.signal, onProgress }), isReason);
  }
});

const data = Int32Array.of(1, 2, 3, 4);
const external = (location, entries = { offset: 4, length: 8 }) =>
  model({ weights: [externalTensor('y', 'int32', [2], { location, ...entries })] });

test('external data comes through externalData', async () => {
  const given = [
    { 'w.bin': data },
    { './w.bin': new Blob([data]) },
    [{ path: 'w.bin', data: save('other.bin', data) }],
  ];
  for (const externalData of given) {
    assert.deepEqual(await runOnce(external('w.bin'), {}, { externalData }), { y: [2, 3] });
  }
  assert.deepEqual(await runOnce(external('./w', {}), {}, { externalData: { w: data } }), {
    y: [1, 2],
  });
  await assert.rejects(sw.loadOnnx(external('package.json')), {
    code: 'model',
    message: /"package.json": pass it in externalData/,
  });
});

test("external data comes from the model's folder, and nowhere else", async () => {
  const secret = join(root, 'secret.bin');
  writeFileSync(secret, data);
  save('weights/w.bin', data);
  save('..w.bin', data);
  symlinkSync(join(folder, 'weights/w.bin'), join(folder, 'inside.bin'));
  symlinkSync(secret, join(folder, 'outside.bin'));
  symlinkSync(root, join(folder, 'up'));
  symlinkSync(folder, join(root, 'alias'));
  for (const location of ['weights/w.bin', 'inside.bin', '..w.bin']) {
    save('m.onnx', external(location));
    assert.deepEqual(await runOnce(join(root, 'alias/m.onnx')), { y: [2, 3] });
  }
  for (const location of [
    '../secret.bin',
    '../absent.bin',
    'weights/../../secret.bin',
    secret,
    'outside.bin',
    'up/secret.bin',
  ]) {
    await assert.rejects(sw.loadOnnx(save('m.onnx', external(location))), {
      code: 'model',
      message: /outside the model's folder/,
    });
  }
  for (const location of ['absent.bin', 'weights', 'a\0b']) {
    await assert.rejects(sw.loadOnnx(save('m.onnx', external(location))), {
      code: 'model',
      message: /cannot read the external data/,
    });
  }
});

test('a range of external data must fit its tensor and its file', async () => {
  const cases = [
    [{ offset: 12 }, /truncated: it has 16 bytes/],
    [{ offset: 2n ** 64n - 4n }, /truncated/],
    [{ length: 12 }, /needs 8 bytes, but has 12/],
    [{ offset: -1 }, /the offset of its external data is '-1'/],
  ];
  for (const [entries, message] of cases) {
    await assert.rejects(sw.loadOnnx(external('w', entries), { externalData: { w: data } }), {
      code: 'model',
      message,
    });
  }
});

/** A model whose outputs are its external tensors, each given as `[dtype, shape, entries]`. */
const listing = (tensors) =>
  model({
    weights: tensors.map((parts, i) => externalTensor(`w${i}`, ...parts)),
    outputs: tensors.map((_, i) => `w${i}`),
  });

test('tensors may share external bytes, in any shape, dtype or part', async () => {
  const from = (offset) => ({ location: 'w', offset });
  const shared = listing([
    ['int32', [4], from(0)],
    ['uint32', [2, 2], from(0)],
    ['int32', [3], from(4)],
    ['int16', [2], from(8)],
    ['int32', [0, 2], from(4)],
    ['int32', [0], from(4)],
  ]);
  const results = await runOnce(shared, {}, { externalData: { w: data } });
  assert.equal(
    JSON.stringify(Object.values(results)),
    '[[1,2,3,4],[[1,2],[3,4]],[2,3,4],[3,0],[],[]]',
  );
});

test('tied weights exist once, and overlaps multiply a file only so far', async () => {
  const options = { externalData: { w: new Uint8Array(100_000) } };
  const windows = (offsetOf) =>
    listing(
      Array.from({ length: 40 }, (_, i) => [
        'uint8',
        i % 2 ? [900, 100] : [90_000],
        { location: 'w', offset: offsetOf(i) },
      ]),
    );
  const tied = await sw.loadOnnx(
    windows(() => 7),
    options,
  );
  assert.ok(sw.memory().bytes < 100_000);
  tied.dispose();
  await assert.rejects(
    sw.loadOnnx(
      windows((i) => i),
      options,
    ),
    { code: 'model', message: /overlap/ },
  );
});

test('a file is not multiplied by other spellings of its name', async () => {
  save('once.bin', data);
  const spelled = (length) =>
    listing(
      Array.from({ length }, (_, i) => ['int32', [4], { location: `${'./'.repeat(i)}once.bin` }]),
    );
  assert.deepEqual((await runOnce(save('m.onnx', spelled(2)))).w1, [1, 2, 3, 4]);
  await assert.rejects(sw.loadOnnx(save('m.onnx', spelled(40))), {
    code: 'model',
    message: /overlap/,
  });
});

test('null options are left out, and bare names of external data are their locations', async () => {
  const none = { signal: null, onProgress: null, externalData: null };
  assert.deepEqual(await runOnce(bytes, {}, none), { y });
  const elsewhere = save('weights/w.bin', data);
  for (const [source, name] of [
    [`${url('external')}?v=1/2`, 'w.bin'],
    [external('w.bin'), `${new URL('w.bin?token=1', url('model'))}`],
    [save('m.onnx', external('w.bin')), relative('.', elsewhere)],
  ]) {
    assert.deepEqual(await runOnce(source, {}, { externalData: [name] }), { y: [2, 3] });
  }
});

test('a model in the Hugging Face cache finds its data among the blobs, and no further', async () => {
  const [blobs, snapshot] = ['blobs', 'snapshots/abc/onnx'].map((name) => join(root, 'hub', name));
  for (const each of [blobs, snapshot]) mkdirSync(each, { recursive: true });
  const link = (name, content) => {
    writeFileSync(join(blobs, `${name}.blob`), content);
    symlinkSync(`../../../blobs/${name}.blob`, join(snapshot, name));
    return join(snapshot, name);
  };
  link('w', data);
  assert.deepEqual(await runOnce(link('good.onnx', external('w'))), { y: [2, 3] });
  writeFileSync(join(root, 'hub/token'), data);
  symlinkSync('../../../token', join(snapshot, 'astray'));
  for (const [i, name] of ['astray', '../../../blobs/w.blob'].entries()) {
    await assert.rejects(sw.loadOnnx(link(`${i}.onnx`, external(name))), /outside the model's/);
  }
});

test('text served in place of external data is named', async () => {
  for (const [text, message] of [
    ['<!DOCTYPE html><html>Home</html>', /"w.bin".* is an HTML page, not weights/],
    ['version https://git-lfs.github.com/spec/v1\noid sha256:0\n', /Git LFS pointer/],
    ['<?xml version="1.0"?><Error><Code>NoSuchKey</Code></Error>', /XML/],
    ['{"error":"Entry not found"}', /JSON/],
    ['404 Not Found', /a server's error/],
  ]) {
    const externalData = { 'w.bin': Buffer.from(text) };
    await assert.rejects(sw.loadOnnx(external('w.bin'), { externalData }), {
      code: 'model',
      message,
    });
    save('w.bin', text);
    await assert.rejects(sw.loadOnnx(save('m.onnx', external('w.bin'))), {
      code: 'model',
      message,
    });
  }
  const weights = Buffer.concat([Buffer.from('<p>\0'), Buffer.from(data.buffer)]);
  assert.deepEqual(await runOnce(external('w'), {}, { externalData: { w: weights } }), {
    y: [1, 2],
  });
});

test('another kind of file is named', async () => {
  for (const [file, message] of [
    [gzipSync(bytes), /is compressed with gzip, not an ONNX model: unpack/],
    ['PK\x03\x04\x14\0', /zip archive/],
    ['\x14\0\0\0ORTM\0\0', /\.ort format/],
    ['\x1c\0\0\0TFL3\0\0', /TFLite/],
    ['GGUF\x03\0\0\0', /GGUF/],
    ['\x08\0\0\0\0\0\0\0{}      ', /safetensors/],
    ['{\n  "error": "no such model"}', /JSON/],
    ['<?xml version="1.0"?><Error/>', /XML/],
  ]) {
    await assert.rejects(sw.loadOnnx(Buffer.from(file, 'latin1')), { code: 'model', message });
  }
});

test('an error names the URL, briefly and without its secrets', async () => {
  const withPassword = url('page').replace('//', '//user:secret@');
  for (const [source, expected] of [
    [`${url('page')}?signature=secret`, `${url('page')} is an HTML page`],
    [`${url('missing')}?signature=secret`, `${url('missing')}: HTTP 404`],
    [`${url('dropped')}?signature=secret`, url('dropped')],
    [withPassword, url('page')],
    [`data:application/octet-stream;base64,${'CAAA'.repeat(1e5)}`, 'data:application/octet-stream'],
    [join(folder, 'x'.repeat(1e4)), 'ENAMETOOLONG'],
  ]) {
    const { message } = await sw.loadOnnx(source).catch((error) => error);
    assert.ok(message.includes(expected) && message.length < 600, message.slice(0, 700));
    assert.doesNotMatch(message, /secret/);
  }
});
