// Runs each program on onnxruntime-web and on stridewise/ort. They must give the same result, or
// throw the same class of error.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import * as ours from 'stridewise/ort';
import { temporaryFolder } from '../package/install.js';
import { importPeer, skipWithoutPeers } from '../support/peers.js';
import * as models from './models.js';

const skip = skipWithoutPeers();
const theirs = skip ? undefined : await importPeer('onnxruntime-web');
if (theirs) Object.assign(theirs.env, { logLevel: 'fatal' }).wasm.numThreads = 1;

/** A value with each tensor as its public fields, and each object as a list, which has an order. */
function plain(ort, value) {
  if (value instanceof ort.Tensor) {
    const { type, dims, size, location } = value;
    return { type, dims, size, location, data: location === 'none' || value.data };
  }
  if (Array.isArray(value)) return value.map((entry) => plain(ort, entry));
  if (value?.constructor !== Object) return value;
  return Object.entries(value).map(([key, entry]) => [key, plain(ort, entry)]);
}

const outcomeOf = (ort, program) =>
  (async () => program(ort))().then(
    (result) => ({ result: plain(ort, result) }),
    (error) => ({ error }),
  );

const classOf = (error) => [TypeError, RangeError, Error].find((Class) => error instanceof Class);

/** `works` and `fails` hold programs by name; which of the two is checked on the reference too. */
function conform(title, { works = {}, fails = {} }) {
  describe(title, { skip }, () => {
    for (const [name, program] of Object.entries(works)) {
      test(name, async () => {
        const expected = await outcomeOf(theirs, program);
        assert.ifError(expected.error);
        assert.deepEqual(await outcomeOf(ours, program), expected);
      });
    }
    for (const [name, program] of Object.entries(fails)) {
      test(`refuses ${name}`, async () => {
        const [expected, actual] = [
          await outcomeOf(theirs, program),
          await outcomeOf(ours, program),
        ];
        assert.ok(expected.error, 'onnxruntime-web accepts it');
        assert.equal(classOf(actual.error), classOf(expected.error), actual.error?.stack);
      });
    }
  });
}

const ARRAYS = {
  float32: Float32Array.of(1.5, -2),
  float64: Float64Array.of(1e300, -2),
  float16: Uint16Array.of(0x3c00, 0xc000),
  int8: Int8Array.of(-128, 127),
  int16: Int16Array.of(-300, 300),
  int32: Int32Array.of(-(2 ** 31), 7),
  int64: BigInt64Array.of(-(2n ** 62n), 7n),
  uint8: Uint8Array.of(0, 255),
  uint16: Uint16Array.of(0, 65535),
  uint32: Uint32Array.of(0, 2 ** 32 - 1),
  uint64: BigUint64Array.of(0n, 2n ** 63n),
  bool: Uint8Array.of(1, 0),
};

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

const constructing = (lists) => mapValues(lists, (list) => (ort) => new ort.Tensor(...list));

function disposed({ Tensor }) {
  const tensor = new Tensor('float32', [1, 2]);
  tensor.dispose();
  tensor.dispose();
  return tensor;
}

conform('Tensor', {
  works: {
    'each type from its array': ({ Tensor }) =>
      mapValues(ARRAYS, (data, type) => new Tensor(type, data, [2, 1])),
    'the type that each array implies': ({ Tensor }) =>
      mapValues(ARRAYS, (data) => new Tensor(data)),
    ...constructing({
      'numbers, with no dims': ['float32', [1, 2, 3]],
      'numbers that wrap': ['uint8', [257, -1, 1.9]],
      'int64 from numbers and bigints': ['int64', [1, 2n]],
      'a scalar': ['int64', [16000n], []],
      'no elements': ['float32', [], [1, 0, 4]],
      booleans: [[true, false]],
      'bool from numbers': ['bool', [1, 0]],
      strings: [
        ['a', 'b'],
        [2, 1],
      ],
      pixels: [Uint8ClampedArray.of(1, 2)],
      'uint8 from pixels': ['uint8', Uint8ClampedArray.of(1, 2)],
      'a Buffer': ['uint8', Buffer.from([1, 2])],
      'packed nibbles': ['uint4', Uint8Array.of(0x21, 3), [3]],
    }),
    'data is shared with the array and with a reshape': async ({ Tensor }) => {
      const data = new Float32Array(6);
      const tensor = new Tensor(data, [2, 3]);
      const reshaped = tensor.reshape([3, 2]);
      return [reshaped, tensor.data === data, (await reshaped.getData()) === data];
    },
    'a clone has its fields': ({ Tensor }) => structuredClone(new Tensor('int32', [1, 2])),
    dispose: disposed,
  },
  fails: {
    ...constructing({
      'an unknown type': ['complex64', [1]],
      'an array of another type': ['float32', Int32Array.of(1)],
      'pixels as float32': ['float32', Uint8ClampedArray.of(1)],
      'a number as data': ['float32', 1],
      'numbers with no type': [[1, 2]],
      'an empty list with no type': [[]],
      'nibbles from numbers': ['int4', [1]],
      'a fraction as int64': ['int64', [1.5]],
      'strings from an array': ['string', Uint8Array.of(1)],
      'dims that the data does not fill': ['float32', [1, 2], [3]],
      'negative dims': ['float32', [1, 2], [-1, -2]],
      'fractional dims': ['float32', [1], [0.5, 2]],
      'dims that are no array': ['float32', [1], 1],
      'no arguments': [],
    }),
    'a reshape to another size': ({ Tensor }) => new Tensor('float32', [1, 2]).reshape([3]),
    'data after dispose': (ort) => disposed(ort).data,
    'getData after dispose': (ort) => disposed(ort).getData(),
  },
});

const create = (ort, ...given) => ort.InferenceSession.create(...given);
const quiet = { logSeverityLevel: 4 };
const floats = (ort, values, dims) => new ort.Tensor('float32', values, dims);
const feedsFor = (ort) => ({ x: floats(ort, [1, 2, 3, 4], [2, 2]), 1: floats(ort, [10, 20]) });

const folder = temporaryFolder();
const [modelPath, weightsPath] = [join(folder, 'model.onnx'), join(folder, 'weights.bin')];
writeFileSync(modelPath, models.arithmetic);
writeFileSync(weightsPath, models.externalWeights);
const { length } = models.arithmetic;
const padded = Uint8Array.of(9, 9, 9, ...models.arithmetic, 9);

const creating = (lists) =>
  mapValues(lists, (list) => async (ort) => (await create(ort, ...list)).run(feedsFor(ort)));

const withExternal = (location, externalData) => async (ort) => {
  const session = await create(ort, models.external(location), { ...quiet, externalData });
  return session.run({ x: floats(ort, [1, 2]) });
};

const providers = (...executionProviders) => [models.arithmetic, { executionProviders }];

conform('create', {
  works: {
    ...creating({
      'a path': [modelPath],
      'a view': [padded.subarray(3, -1)],
      'a Buffer': [Buffer.from(models.arithmetic)],
      'a buffer': [models.arithmetic.buffer, {}],
      'a buffer from an offset': [padded.slice(0, -1).buffer, 3],
      'a range of a buffer': [padded.buffer, 3, length, {}],
      'no providers': providers(),
      'providers as strings and objects': providers('wasm', { name: 'cpu' }),
      'options that mean nothing here': [
        models.arithmetic,
        { executionMode: 'parallel', graphOptimizationLevel: 'basic', extra: { a: 'b' }, what: 1 },
      ],
    }),
    'several at once': async (ort) => {
      const sessions = await Promise.all([1, 2, 3].map(() => create(ort, models.arithmetic)));
      return Promise.all(sessions.map((session) => session.run(feedsFor(ort))));
    },
    'external data as bytes': withExternal('w.bin', [
      { path: 'w.bin', data: models.externalWeights },
    ]),
    'external data from a path': withExternal('w.bin', [{ path: './w.bin', data: weightsPath }]),
  },
  fails: {
    ...creating({
      'no model': [],
      'a model of another kind': [{}],
      'a missing file': [join(folder, 'absent.onnx')],
      'bytes that are no model': [Uint8Array.of(1, 2, 3), quiet],
      'operators that do not exist': [models.unknownOperators, quiet],
      'options that are no object': [models.arithmetic, 'wasm'],
      'null options': [models.arithmetic, null],
      'an offset past the end': [padded.buffer, padded.length],
      'a length past the end': [padded.buffer, 3, padded.length],
      'a fractional offset': [padded.buffer, 0.5],
      'a length that is no number': [padded.buffer, 3, {}],
      'a provider that does not exist': providers('abacus'),
      'a level that does not exist': [models.arithmetic, { graphOptimizationLevel: 'most' }],
      'a negative size': [models.arithmetic, { freeDimensionOverrides: { batch: -1 } }],
      'feeds against a fixed size': [
        models.arithmetic,
        { ...quiet, freeDimensionOverrides: { batch: 3 } },
      ],
    }),
    'missing external data': withExternal('w.bin', []),
  },
});

const describing = (lists) =>
  mapValues(lists, (list) => async (ort) => {
    const { inputNames, outputNames, inputMetadata, outputMetadata } = await create(ort, ...list);
    return [inputNames, outputNames, inputMetadata, outputMetadata];
  });

conform('metadata', {
  works: describing({
    "in the file's order": [models.arithmetic],
    'the declared names of sizes': [models.decoder],
    'a size that depends on the data': [models.nonZero],
    'an output with no declared type': [models.undeclared],
    'a sequence': [models.withSequence],
    'a scalar': [models.identity('bool', [])],
    'no rank': [models.identity('float16')],
    'a weight that is listed as an input': [models.weightAsInput, quiet],
    'fixed sizes': [models.arithmetic, { freeDimensionOverrides: { batch: 2, unused: 5 } }],
  }),
});

/** Each program gets a session of `models.arithmetic`, and feeds that suit it. */
const running = (programs) =>
  mapValues(programs, (program) => async (ort) => {
    return program(await create(ort, models.arithmetic, quiet), feedsFor(ort), ort);
  });

const runOn = async (ort, model, feeds) => (await create(ort, model, quiet)).run(feeds, quiet);

conform('run', {
  works: {
    ...running({
      'with options': (session, feeds) => session.run(feeds, { tag: 'a' }),
      'by names': (session, feeds) => session.run(feeds, ['sum', 'sum'], {}),
      'by fetches': (session, feeds) => session.run(feeds, { sum: null }, {}),
      'into a tensor': async (session, feeds, ort) => {
        const sum = floats(ort, [0, 0, 0, 0], [2, 2]);
        const outputs = await session.run(feeds, { sum, 0: null });
        return [outputs[0], outputs.sum === sum];
      },
      overlapping: (session, feeds) => Promise.all([session.run(feeds), session.run(feeds)]),
      'an empty batch': (session, feeds, ort) =>
        session.run({ ...feeds, x: floats(ort, [], [0, 2]) }),
      "another package's tensor": (session, feeds) =>
        session.run({
          ...feeds,
          1: { type: 'float32', data: Float32Array.of(5, 6), dims: [2], location: 'cpu' },
        }),
      'a feed that is refilled': async (session, feeds) => {
        const first = await session.run(feeds);
        feeds.x.data.fill(7);
        return [first, await session.run(feeds)];
      },
      'an output fed back': async (session, feeds) => {
        const first = await session.run(feeds);
        return [await session.run({ ...feeds, x: first.sum }), first];
      },
      'an output changed and fed back': async (session, feeds) => {
        const { sum } = await session.run(feeds);
        sum.data[0] = -1;
        return session.run({ ...feeds, x: sum });
      },
      'an output given other dims and fed back': async (session, feeds, ort) => {
        const { sum } = await session.run({ ...feeds, x: floats(ort, [1, 2], [1, 2]) });
        sum.dims = [2];
        return [await session.run({ ...feeds, 1: sum }), sum];
      },
      'an output given other data and fed back': async (session, feeds) => {
        const { sum } = await session.run(feeds);
        sum.cpuData = Float32Array.of(4, 3, 2, 1);
        return session.run({ ...feeds, x: sum });
      },
      'outputs after release': async (session, feeds) => {
        const outputs = await session.run(feeds);
        await session.release();
        return outputs;
      },
      'cloned outputs': async (session, feeds) => structuredClone(await session.run(feeds)),
      'frozen outputs': async (session, feeds) =>
        mapValues(await session.run(feeds), Object.freeze),
      'through proxies, as in Vue': async (session, feeds) => {
        const { sum } = await new Proxy(session, {}).run(feeds);
        return [await session.run({ ...feeds, x: new Proxy(sum, {}) }), new Proxy(sum, {}).data];
      },
      'after a failure': async (session, feeds, ort) => {
        await assert.rejects(session.run({ ...feeds, x: floats(ort, [1]) }, quiet));
        return session.run(feeds);
      },
    }),
    ...mapValues(ARRAYS, (data, type) => (ort) => {
      return runOn(ort, models.identity(type, ['n']), { x: new ort.Tensor(type, data) });
    }),
    'the tensors beside a sequence': async (ort) =>
      (await create(ort, models.withSequence)).run({ x: floats(ort, [1, 2]) }, ['y']),
    'a [1] for a scalar': async (ort) => {
      const x = new ort.Tensor('int64', [16000]);
      return (await runOn(ort, models.identity('int64', []), { x })).y.data;
    },
  },
  fails: {
    ...running({
      'no feeds': (session) => session.run(),
      'feeds in a list': (session, feeds) => session.run([feeds.x]),
      'a tensor as the feeds': (session, feeds) => session.run(feeds.x),
      'a missing feed': (session, { x }) => session.run({ x }),
      'an extra feed': (session, feeds) => session.run({ ...feeds, z: feeds.x }),
      'a feed that is no tensor': (session, feeds) => session.run({ ...feeds, 1: [1, 2] }),
      'a disposed feed': (session, feeds, ort) => session.run({ ...feeds, 1: disposed(ort) }),
      'another type': (session, feeds, ort) =>
        session.run({ ...feeds, 1: new ort.Tensor('int32', [1, 2]) }, quiet),
      'another rank': (session, feeds, ort) =>
        session.run({ ...feeds, x: floats(ort, [1, 2]) }, quiet),
      'another size': (session, feeds, ort) =>
        session.run({ ...feeds, 1: floats(ort, [1]) }, quiet),
      'no names': (session, feeds) => session.run(feeds, []),
      'a name that is no string': (session, feeds) => session.run(feeds, [0]),
      'an unknown name': (session, feeds) => session.run(feeds, ['y']),
      'null fetches': (session, feeds) => session.run(feeds, null),
      'a tensor as the fetches': (session, feeds) => session.run(feeds, feeds.x),
      'options that are no object': (session, feeds) => session.run(feeds, ['sum'], 1),
      'a tensor to fill of another size': (session, feeds, ort) =>
        session.run(feeds, { sum: floats(ort, [0]) }, quiet),
      terminate: (session, feeds) => session.run(feeds, { ...quiet, terminate: true }),
      'a run after release': (session, feeds) => session.release().then(() => session.run(feeds)),
      'a second release': (session) => session.release().then(() => session.release()),
      'a run after handler.dispose': (session, feeds) =>
        session.handler.dispose().then(() => session.run(feeds)),
    }),
    'an index out of range': (ort) =>
      runOn(ort, models.gather, { x: new ort.Tensor('int64', [3]) }),
    'a sequence': (ort) => runOn(ort, models.withSequence, { x: floats(ort, [1, 2]) }),
    'a feed for a weight': (ort) =>
      runOn(ort, models.weightAsInput, { x: floats(ort, [1, 2]), w: floats(ort, [1, 2]) }),
  },
});

conform('the module', {
  works: {
    'has a default export': (ort) =>
      ['env', 'InferenceSession', 'Tensor'].map((name) => ort.default[name] === ort[name]),
    'has plain settings': ({ env }) => Object.keys({ ...env }).sort(),
  },
});
