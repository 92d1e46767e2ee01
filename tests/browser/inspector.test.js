import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { skipWithoutChromium } from '../support/browser.js';
import { skipWithoutMiniLm } from '../support/minilm.js';
import { externalTensor, model, node, tensor, value } from '../support/onnx/build.js';
import {
  assertFitsPhone,
  choose,
  drop,
  fill,
  MARKUP,
  pick,
  press,
  settled,
  startDemo,
  text,
  texts,
} from './demo.js';
import { Hub, INT8 } from './hub.js';

const BFLOAT16 = 16;
const TIME = /^[\d.]+ [mµ]?s$/;

/** Has a node to keep, two to fuse, one to fold and a dead one. */
const DENSE = model({
  inputs: [value('x', 'float32', ['rows', 4])],
  weights: [
    tensor('w', 'float32', [8, 4], Array(32).fill(1)),
    tensor('b', 'float32', [8], Array(8).fill(2)),
  ],
  nodes: [
    node('Transpose', ['w'], ['turned']),
    node('MatMul', ['x', 'turned'], ['product']),
    node('Add', ['product', 'b'], ['sum']),
    node('Relu', ['sum'], ['active']),
    node('Sin', ['x'], ['unused']),
    node('Concat', ['active', 'active'], ['y'], { axis: 0 }),
  ],
});

const relu = (shape) =>
  model({ nodes: [node('Relu', ['x'], ['y'])], inputs: [value('x', 'float32', shape)] });

/** Each row of the table, as its operator, its note and its type. */
const rows = (page) =>
  page
    .locator('tbody tr')
    .evaluateAll((all) =>
      all.map((row) =>
        Array.from(row.querySelectorAll('b, .note, .type'), (part) => part.textContent).join(' | '),
      ),
    );

const ports = (page) => texts(page, '.ports :is(dt, dd)');

describe('the model inspector', { skip: skipWithoutChromium() }, () => {
  const hub = new Hub();
  let demo;
  before(async () => (demo = await startDemo(hub.routes)));
  after(() => demo.close());

  test('opens on an example, and works by keyboard', async (t) => {
    const page = await demo.open(t, 'inspector');
    await settled(page);
    await page.getByRole('link').last().focus();
    await press(page, 'Tab', 'Tab', 'Tab', 'Tab', '2', 'Tab', '7', 'Enter');
    assert.deepEqual(await texts(page, '.outputs dd'), ['float32 [2, 7, 384]', 'float32 [2, 384]']);
    await press(page, 'Tab', 'Tab', 'Tab', 'ArrowRight', 'Tab', ...'erf');
    assert.deepEqual(await rows(page), ['Erf | fused into Gelu | float32 [2, 7, 1536]']);
  });

  test('shows the types of a dropped model, the fate of each node, and the times', async (t) => {
    const page = await demo.open(t, 'inspector');
    await drop(page, ['dense.onnx', DENSE]);
    assert.deepEqual(await ports(page), ['x', 'float32 [rows, 4]', 'y', 'float32 [2*rows, 8]']);
    assert.deepEqual(await rows(page), [
      'MatMul | + Add, Relu | float32 [rows, 8]',
      'Concat | float32 [2*rows, 8]',
    ]);
    assert.deepEqual(await texts(page, '.optimisation .verdict > *'), [
      '6 → 2 nodes',
      '2 kept, 2 fused, 1 folded, 1 removed',
    ]);
    assert.deepEqual(await texts(page, '.optimisation li'), [
      'Transpose1 → 0',
      'Add1 → 0',
      'Relu1 → 0',
      'Sin1 → 0',
      'MatMul1 → 1',
      'Concat1 → 1',
    ]);

    await choose(page, 'As imported');
    await fill(page, 'rows', '50000');
    assert.deepEqual(await rows(page), [
      'Transpose | folded | float32 [4, 8]',
      'MatMul | float32 [50000, 8]',
      'Add | fused into MatMul | float32 [50000, 8]',
      'Relu | fused into MatMul | float32 [50000, 8]',
      'Sin | removed | float32 [50000, 4]',
      'Concat | float32 [100000, 8]',
    ]);
    assert.equal(await text(page, '.times small'), 'on zeros of shape [50000, 4]');
    assert.deepEqual((await texts(page, '.times .op')).sort(), ['Concat', 'MatMul']);
    assert.match((await texts(page, '.times .number'))[0], TIME);
  });

  test('explains sizes that are wrong, missing or too large, and recovers', async (t) => {
    const page = await demo.open(t, 'inspector');
    await pick(page, ['named.onnx', relu(['n', 'n'])]);
    await fill(page, 'n', '-1');
    assert.match(await text(page, '.sizes .error'), /at least 0, not -1/);
    await fill(page, 'n', '40000');
    assert.equal(await text(page, '.outputs dd'), 'float32 [40000, 40000]');
    assert.match(await text(page, '.times .error'), /out of memory/);
    await fill(page, 'n', '');
    assert.deepEqual(
      [await text(page, '.outputs dd'), await text(page, '.error')],
      ['float32 [n, n]', ''],
    );

    await pick(page, ['unranked.onnx', relu(undefined)]);
    assert.match(await text(page, '.times .error'), /rank of x is unknown/);
    await fill(page, 'Shape of x', '2, 3');
    assert.deepEqual(
      [await rows(page), await text(page, '.error')],
      [['Relu | float32 [2, 3]'], ''],
    );
  });

  test('gives up a run that would take hours when the sizes change', async (t) => {
    const page = await demo.open(t, 'inspector');
    const nodes = Array.from({ length: 2000 }, (_, i) =>
      node('MatMul', [`v${i}`, 'v0'], [`v${i + 1}`]),
    );
    await pick(page, [
      'slow.onnx',
      model({ nodes, inputs: [value('v0', 'float32', ['n', 'n'])], outputs: ['v2000'] }),
    ]);
    await page.getByLabel('n', { exact: true }).fill('4000');
    await page.locator('.outputs').getByText('[4000, 4000]').waitFor();
    assert.equal(await text(page, '.times small'), 'Timing…');
    await fill(page, 'n', '2');
    assert.equal(await text(page, '.times small'), 'on zeros of shape [2, 2]');

    await page.getByRole('button', { name: 'Next' }).click();
    assert.equal(await text(page, '.range'), '101–200 of 2,000 nodes');
    assert.equal((await texts(page, 'tbody .name'))[0], 'v101');
  });

  test('lists all that an unsupported model lacks, and names the fault of a bad file', async (t) => {
    const page = await demo.open(t, 'inspector');
    const nodes = [node('Loop', ['x'], ['looped']), node(MARKUP, ['looped'], ['y'])];
    await pick(page, ['loop.onnx', model({ nodes, inputs: [value('x', BFLOAT16, [2])] })]);
    assert.deepEqual(await texts(page, '.missing li'), [
      'dtype bfloat16',
      `operator ${MARKUP}`,
      'operator Loop',
    ]);
    for (const [bytes, message] of [
      ['', /is empty/],
      ['<html>', /is an HTML page/],
      [DENSE.slice(0, 40), /is truncated/],
    ]) {
      await pick(page, ['bad.onnx', bytes]);
      assert.match(await text(page, '.source .error'), message);
      assert.deepEqual(await texts(page, '.missing, .report, .ports'), []);
    }
  });

  test('finds external data among the files, in whatever folder the model names', async (t) => {
    const page = await demo.open(t, 'inspector');
    const weights = ['a.bin', 'data/b.bin'].map((location) =>
      externalTensor(location, 'float32', [2], { location }),
    );
    const file = [
      'split.onnx',
      model({ weights, nodes: [node('Add', ['a.bin', 'data/b.bin'], ['y'])] }),
    ];
    const [a, b] = ['a.bin', 'b.bin'].map((name) => [name, new Uint8Array(8)]);
    await pick(page, file, a);
    assert.equal(
      await text(page, '.error'),
      'This model keeps weights in b.bin. Choose the files together.',
    );
    await pick(page, b, file, a);
    assert.deepEqual([await ports(page), await text(page, '.error')], [['y', 'float32 [2]'], '']);
  });

  test('keeps the names in a model as text, however long', async (t) => {
    const page = await demo.open(t, 'inspector');
    const long = 'w'.repeat(300);
    const named = model({
      inputs: [value(MARKUP, 'float32', [MARKUP, long, '__proto__'])],
      nodes: [node('Relu', [MARKUP], [long], {}, { name: MARKUP })],
      outputs: [long],
    });
    await pick(page, [MARKUP + long, named]);
    await fill(page, '__proto__', '3');
    const type = `float32 [${MARKUP}, ${long}, 3]`;
    assert.deepEqual(await ports(page), [MARKUP, type, long, type]);
    assert.deepEqual(await texts(page, '.source h2, tbody .name'), [MARKUP + long, MARKUP]);
    await assertFitsPhone(page);
  });

  test('downloads MiniLM on a click', async (t) => {
    const reason = await skipWithoutMiniLm();
    if (reason) return t.skip(reason);
    const page = await demo.open(t, 'inspector');
    await settled(page);
    assert.deepEqual(hub.requests, []);
    await page.getByRole('button', { name: 'MiniLM' }).click();
    await fill(page, 'sequence_length', '9');
    assert.equal(await text(page, '.outputs dd'), 'float32 [batch_size, 9, 384]');
    assert.ok((await texts(page, '.times .op')).includes('MatMulInteger'));
    assert.deepEqual(hub.requests, [INT8]);
  });
});
