import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { afterEach, test } from 'node:test';
import * as sw from 'stridewise';

await sw.init();
afterEach(() => assert.equal(sw.memory().bytes, 0));

const { readable, refused } = JSON.parse(
  readFileSync(new URL('../numpy/npy-files.json', import.meta.url)),
);
const decode = (file) => Buffer.from(file, 'base64');
const refuses = (bytes, message, code = 'value') =>
  assert.throws(() => sw.fromNpy(bytes), { name: 'TensorError', code, message });

const withHeader = (header, ...elements) =>
  Buffer.concat([
    Buffer.from('\x93NUMPY\x01\x00', 'latin1'),
    Buffer.of(header.length, 0),
    Buffer.from(header),
    Buffer.of(...elements),
  ]);
const withShape = (shape) =>
  withHeader(`{'descr': '<f8', 'fortran_order': False, 'shape': ${shape}}`);

test('fromNpy reads what NumPy writes', () => {
  for (const { file, dtype, shape, values } of readable) {
    sw.scope(() => {
      const x = sw.fromNpy(decode(file));
      assert.deepEqual([x.dtype, x.shape, x.view().length], [dtype, shape, values.length]);
      assert.deepEqual([...x.astype('float64').toTypedArray()], values);
    });
  }
});

test('toNpy writes the very bytes that NumPy does', () => {
  for (const { file, dtype, shape, values } of readable.filter((entry) => entry.asWeWrite)) {
    const bytes = sw.scope(() => sw.tensor(values, { shape }).astype(dtype).toNpy());
    assert.deepEqual(Buffer.from(bytes), decode(file));
  }
});

test('a strided view is written in row-major order', () => {
  sw.scope(() => {
    const x = sw.arange(6).reshape([2, 3]).transpose();
    assert.deepEqual(sw.fromNpy(x.toNpy().buffer).toArray(), x.toArray());
  });
});

test('other writers may order, quote and space the header as Python allows', () => {
  const file = withHeader(`{ "shape":(2L , ),"fortran_order":True,\t"descr":"=u1" }`, 7, 8, 9);
  assert.deepEqual(
    sw.scope(() => sw.fromNpy(file).toArray()),
    [7, 8],
  );
});

test('a dtype may be given by its letter or its name', () => {
  // prettier-ignore
  const dtypes = {
    '?': 'bool', '|b': 'int8', '<h': 'int16', i: 'int32', q: 'int64', B: 'uint8', '>H': 'uint16',
    I: 'uint32', Q: 'uint64', e: 'float16', f: 'float32', '=d': 'float64', uint16: 'uint16',
  };
  const withDescr = (descr) =>
    withHeader(`{'descr': '${descr}', 'fortran_order': False, 'shape': (0,)}`);
  for (const [descr, dtype] of Object.entries(dtypes)) {
    assert.equal(
      sw.scope(() => sw.fromNpy(withDescr(descr)).dtype),
      dtype,
    );
  }
  refuses(withDescr('b byte'), /dtype 'b byte' is not supported/);
});

test("Python 2's strings are read, and a C long has the width that the file's size tells", () => {
  const read = (descr, ...bytes) => {
    const file = withHeader(
      `{u'descr': u'${descr}', u'fortran_order': False, u'shape': ()}`,
      ...bytes,
    );
    return sw.scope(() => sw.fromNpy(file).item());
  };
  assert.equal(read('<f4', 0, 0, 0x80, 0x3f), 1);
  assert.equal(read('<l', 7, 0, 0, 0), 7);
  assert.equal(read('<l', 7, 0, 0, 0, 0, 0, 0, 0), 7n);
  assert.equal(read('double', 0, 0, 0, 0, 0, 0, 0, 0x40), 2);
});

test('a dtype that we lack is named', () => {
  for (const [kind, file] of Object.entries(refused))
    refuses(decode(file), new RegExp(`${kind} dtype`));
});

test('a file cut at any byte is named as truncated', () => {
  const file = decode(readable[3].file);
  for (let length = 1; length < file.length; length++)
    refuses(file.subarray(0, length), /truncated/);
});

test('a malformed file is refused, naming the cause', () => {
  refuses('a.npy', /must be an ArrayBuffer or a typed array/);
  refuses(new Uint8Array(0), /empty/);
  refuses(Buffer.from('<html></html>'), /is an HTML page, not an \.npy file/);
  refuses(Buffer.from('1,2,3'), /not in the \.npy format/);
  refuses(Buffer.from('PK\x03\x04'), /\.npz/);
  refuses(Buffer.from('\x93NUMPY\x04\x00', 'latin1'), /version 4\.0/);
  refuses(withHeader(`{'descr': '<f4', 'shape': ()}`), /no 'fortran_order'/);
  refuses(withHeader(`{'more': 1}`), /unknown key 'more'/);
  refuses(withHeader(`{'descr': '<f4`), /expected a string/);
  for (const shape of ['(-1,)', '(1.5,)', '(99999999999999999999,)', '[1]', '(1 2)']) {
    refuses(withShape(shape), /malformed/);
  }
});

test('a declared size allocates nothing until the bytes are there', () => {
  const { heapBytes } = sw.memory();
  refuses(withShape('(400000000,)'), /truncated/);
  refuses(Buffer.from('\x93NUMPY\x02\x00\xff\xff\xff\xff', 'latin1'), /truncated/);
  refuses(withShape('(4294967296, 4294967296)'), /at most/, 'memory');
  refuses(withShape(`(${'1,'.repeat(17)})`), /rank 17/, 'memory');
  assert.equal(sw.memory().heapBytes, heapBytes);
});
