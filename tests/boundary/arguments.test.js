// Every function and method, with wrong values in each place of a valid call.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import * as sw from 'stridewise';
import { functionNames, invoke, operands, plain, validCalls } from '../support/calls.js';
import { assertFails, liveMemory } from '../support/tensors.js';
import * as support from './support.js';

const { attempt, MAX_BYTES, NEVER_VALID, ODD, pathsIn, runs, setAt, valueAt } = support;

await sw.init({ maxBytes: MAX_BYTES });
const calls = validCalls(sw);

/** Makes the call, and checks that it leaves only its result, and changes nothing if it fails. */
function checkedCall(name, args, all) {
  const [before, elements] = [liveMemory(), all.x.toTypedArray()];
  const { result, error } = attempt(sw, () => invoke(sw, name, args));
  // A scope would also free what leaked, so the result is freed by hand.
  for (const part of [result, ...(support.isPlain(result) ? Object.values(result) : [])]) {
    part?.dispose?.();
  }
  // A graph keeps the plan of a run, with its folded constants.
  if (name in sw.Graph.prototype) assert.equal(sw.memory().tensors, before.tensors);
  else assert.deepEqual(liveMemory(), before, name);
  if (error || name !== 'set') assert.deepEqual(all.x.toTypedArray(), elements, name);
  return error;
}

/** The places in valid calls that accept the value, of those that `applies` to. */
function accepting(makeValue, applies = () => true) {
  return calls.flatMap(({ name, argumentsOf }) =>
    sw.scope(() => {
      const all = operands(sw);
      return pathsIn(argumentsOf(all)).flatMap((path) => {
        const args = argumentsOf(all);
        if (!applies(valueAt(args, path), path, name)) return [];
        setAt(args, path, makeValue(sw));
        return checkedCall(name, args, all) ? [] : [`${name} ${path.join('.')}`];
      });
    }),
  );
}

for (const [kind, makeValue] of Object.entries(NEVER_VALID)) {
  test(`no place in any call takes: ${kind}`, () => {
    const isName = (path, name) =>
      (kind === 'word' && name === 'withInputs' && path.length === 4) ||
      (kind === 'unknownKey' && name === 'toSafetensors' && path.length === 1);
    assert.deepEqual(
      accepting(makeValue, (_, path, name) => !isName(path, name)),
      [],
    );
  });
}

test('no axis, size or count may be NaN or a fraction', () => {
  const takesFractions = (path, name) =>
    /^(arange|clip|tensor|linspace|outer)$/.test(name) ||
    `${name} ${path}` === 'full 1' ||
    /^(scale|bias|mean|std|epsilon|ddof|fill|alpha|constantValues|[ar]tol|low|high|weights|sampleRate|fM..|\w+Threshold)$/.test(
      path[1],
    );
  const isInteger = (value, path, name) => typeof value === 'number' && !takesFractions(path, name);
  for (const wrong of [NaN, 0.5]) {
    assert.deepEqual(
      accepting(() => wrong, isInteger),
      [],
    );
  }
});

test('an unknown option is refused beside known ones, which are named', () => {
  const withOptions = calls.filter(({ options }) => options.length > 0);
  assert.ok(withOptions.length > 40);
  for (const { name, argumentsOf, options } of withOptions) {
    sw.scope(() => {
      const args = argumentsOf(operands(sw));
      args.at(-1).dim = 0;
      const expected = `${name}: unknown option "dim"; the options are ${options.join(', ')}`;
      assertFails(() => invoke(sw, name, args), 'value', expected);
    });
  }
});

test('a function without options refuses one, and any other argument too many', () => {
  const without = calls.filter(
    ({ name, options }) => options.length === 0 && !/^(at|slice|einsum)$/.test(name),
  );
  assert.ok(without.length > 50);
  for (const { name, argumentsOf } of without) {
    sw.scope(() => {
      const args = argumentsOf(operands(sw));
      if (name === 'summary') args.push(undefined);
      const withExtra = (extra) => () => invoke(sw, name, [...args, extra]);
      const unknown = `${name}: too many arguments, starting with the option "dim"`;
      assertFails(withExtra({ dim: 0 }), 'value', unknown);
      assertFails(withExtra(2), 'value', `${name}: too many arguments, starting with 2`);
      for (const nothing of [undefined, {}]) assert.doesNotThrow(withExtra(nothing));
    });
  }
});

test('nothing may follow the options', async () => {
  for (const { name, argumentsOf, options } of calls) {
    if ((options.length === 0 && name !== 'slice') || name === 'meshgrid') continue;
    sw.scope(() => {
      const args = argumentsOf(operands(sw));
      const withExtra = (extra) => () => invoke(sw, name, [...args, extra]);
      assertFails(withExtra({ axis: 0 }), 'value', `${name}: too many arguments`);
      assert.doesNotThrow(withExtra(undefined));
    });
  }
  assertFails(() => sw.graph({}, () => ({}), {}, 0), 'value', 'graph: too many arguments');
  await assert.rejects(sw.init({}, 0), /init: too many arguments/);
  await assert.rejects(sw.loadOnnx(new Uint8Array(), {}, 0), /loadOnnx: too many arguments/);
});

test('each method is its function, and refuses any other receiver', () => {
  for (const { name, argumentsOf } of calls.filter(({ name }) => name in sw.Tensor.prototype)) {
    sw.scope(() => {
      const [x, ...rest] = argumentsOf(operands(sw));
      assert.deepEqual(plain(sw, x[name](...rest)), plain(sw, sw[name](x, ...rest)), name);
    });
  }
  for (const { prototype } of [sw.Tensor, sw.Graph, Object.getPrototypeOf(sw.Tensor)]) {
    const members = Object.getOwnPropertyDescriptors(prototype);
    for (const [name, { value, get }] of Object.entries(members)) {
      if (name === 'constructor' || name === 'toString') continue;
      for (const receiver of [undefined, {}, prototype]) {
        assert.ok(attempt(sw, () => (value ?? get).call(receiver)).error, name);
      }
    }
  }
});

const changes = fc.array(
  fc.tuple(fc.noBias(fc.nat()), fc.noBias(fc.constantFrom(...ODD, ...Object.values(NEVER_VALID)))),
  { minLength: 1, maxLength: 2 },
);

function changed(args, list) {
  const paths = pathsIn(args);
  const chosen = list.map(([place, makeValue]) => [paths[place % paths.length], makeValue]);
  // The deepest first, while the way to it is still there.
  for (const [path, makeValue] of chosen.sort(([a], [b]) => b.length - a.length)) {
    setAt(args, path, makeValue(sw));
  }
  return args;
}

const among = (list) => fc.noBias(fc.constantFrom(...list));

test('odd values anywhere give a result or a clean error', () => {
  const property = fc.property(among(calls), changes, ({ name, argumentsOf }, list) => {
    sw.scope(() => {
      const all = operands(sw);
      checkedCall(name, changed(argumentsOf(all), list), all);
    });
  });
  fc.assert(property, runs(4000));
});

test('with odd values, a graph fails cleanly or agrees with the eager call', () => {
  const names = ['x', 'y', 'row', 'ids', 'mask', 'pixels'];
  const traceable = calls.filter(
    ({ name }) => functionNames(sw).includes(name) && !/^(set|random.*|multinomial)$/.test(name),
  );
  let compared = 0;
  const property = fc.property(among(traceable), changes, ({ name, argumentsOf }, list) => {
    const before = liveMemory();
    sw.scope(() => {
      const all = operands(sw);
      const feeds = Object.fromEntries(names.map((each) => [each, all[each]]));
      const specs = names.map((each) => [each, { dtype: all[each].dtype, shape: all[each].shape }]);
      const compute = (values) => sw[name](...changed(argumentsOf({ ...all, ...values }), list));
      const { result: eager } = attempt(sw, () => compute(feeds));
      if (eager instanceof sw.Tensor ? eager.size > 1e4 : eager !== undefined) return;
      const build = (symbols) => ({ y: [compute(symbols)].flat()[0] });
      const { result } = attempt(sw, () => sw.graph(Object.fromEntries(specs), build).run(feeds));
      if (!eager || !result) return;
      assert.deepEqual(result.y.toObject(), eager.toObject(), name);
      compared++;
    });
    assert.deepEqual(liveMemory(), before);
  });
  fc.assert(property, runs(1500));
  assert.ok(compared > 100);
});

test('a set that fails changes nothing, wherever the fault lies', () => {
  const position = fc.integer({ min: -5, max: 4 });
  const item = fc.oneof(position, fc.array(position, { maxLength: 4 }), among([':', '::-2', null]));
  const element = among([1, 2, 3, 4, 5, 6, 300, NaN, 'x', undefined]);
  const value = fc.oneof(element, fc.array(element, { maxLength: 4 }));
  const outcomes = new Set();
  const property = fc.property(fc.array(item, { maxLength: 3 }), value, (items, source) => {
    sw.scope(() => {
      const x = sw.arange(16, { dtype: 'uint8' }).reshape([4, 4]);
      outcomes.add(checkedCall('set', [x, items, source], { x })?.code);
    });
  });
  fc.assert(property, runs(1500));
  assert.deepEqual(outcomes, new Set([undefined, 'index', 'shape', 'value']));
});
