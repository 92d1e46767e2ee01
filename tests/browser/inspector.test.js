import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { skipWithoutChromium } from '../support/browser.js';
import { skipWithoutMiniLm } from '../support/minilm.js';
import { externalTensor, graph, model, node, tensor, value } from '../support/onnx/build.js';
import {
  assertFitsPhone,
  choose,
  click,
  marked,
  reload,
  drop,
  fill,
  MARKUP,
  pick,
  press,
  startDemo,
  text,
  texts,
} from './demo.js';
import { Hub, INT8 } from './hub.js';

const COMPLEX64 = 14;
const milliseconds = (time) => parseFloat(time) * { µs: 0.001, ms: 1, s: 1000 }[time.split(' ')[1]];

/** Has a node to keep, two to fuse, one to fold and an idle one. */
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
    node('Identity', ['active'], ['same']),
    node('Concat', ['active', 'same'], ['y'], { axis: 0 }),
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
      'Identity1 → 0',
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
      'Identity | removed | float32 [50000, 8]',
      'Concat | float32 [100000, 8]',
    ]);
    assert.match(
      await text(page, '.times small'),
      /^The mean of .* on zeros of shape \[50000, 4]$/,
    );
    assert.deepEqual((await texts(page, '.times .op')).sort(), ['Concat', 'MatMul']);
    const parts = (await texts(page, '.times .number')).map(milliseconds);
    const whole = milliseconds(await text(page, '.times strong'));
    assert.ok(Math.abs(parts[0] + parts[1] - whole) < 0.02 * whole, `${parts} make ${whole}`);
  });

  test('explains sizes that are wrong, missing or too large, and recovers', async (t) => {
    const page = await demo.open(t, 'inspector');
    await pick(page, ['named.onnx', relu(['n', 'n'])]);
    for (const typed of ['-1', '12e', '1.5']) {
      await fill(page, 'n', typed);
      assert.equal(await text(page, '.sizes .error'), `n: “${typed}” is not a size.`);
    }
    await fill(page, 'n', '40000');
    assert.equal(await text(page, '.outputs dd'), 'float32 [40000, 40000]');
    assert.match(await text(page, '.times .error'), /It needs more memory than a page can have.$/);
    await fill(page, 'n', '');
    assert.deepEqual(
      [await text(page, '.outputs dd'), await text(page, '.error')],
      ['float32 [n, n]', ''],
    );

    await pick(page, ['unranked.onnx', relu(undefined)]);
    assert.equal(await text(page, '.notice, .error'), 'To time this model, set the sizes of x.');
    await fill(page, 'Shape of x', '2, 3');
    assert.deepEqual(
      [await rows(page), await text(page, '.error')],
      [['Relu | float32 [2, 3]'], ''],
    );
  });

  test('asks for the sizes and values that it cannot guess, in any usual notation', async (t) => {
    const page = await demo.open(t, 'inspector');
    const picky = model({
      inputs: [value('x', 'float32', [null, null]), value('side', 'int64', [1])],
      weights: [tensor('rest', 'int64', [1], [7])],
      nodes: [
        node('Concat', ['side', 'rest'], ['shape'], { axis: 0 }),
        node('Reshape', ['x', 'shape'], ['y']),
      ],
    });
    await pick(page, ['picky.onnx', picky]);
    assert.equal(
      await text(page, '.notice, .error'),
      'To time this model, set the sizes of x and the value of side.',
    );
    await fill(page, 'Value of side', '3');
    for (const shape of ['1, 21', '(1, 21)', '1x21', '[?, 21]', '? × 21']) {
      await fill(page, 'Shape of x', shape);
      assert.match(await text(page, '.times small'), /on zeros of shape \[1, 21], with side = 3$/);
      assert.equal(await text(page, '.notice, .error'), '');
    }
    await reload(page);
    assert.match(await text(page, '.times small'), /\[1, 21], with side = 3$/);
    for (const [box, typed, message] of [
      ['Value of side', '3.5', '“3.5” is not a whole number.'],
      ['Shape of x', '1, 2, 3', 'it takes 2 sizes, not 3.'],
    ]) {
      await fill(page, box, typed);
      assert.deepEqual(
        [await text(page, '.error'), await marked(page)],
        [`${box}: ${message}`, [box]],
      );
    }
  });

  test('shows and times the nodes of subgraphs, whose values may share names', async (t) => {
    const page = await demo.open(t, 'inspector');
    const branch = (...nodes) => ({ graph: graph({ nodes, outputs: ['out'] }) });
    const branches = {
      then_branch: branch(
        node('MatMul', ['x', 'x'], ['inner']),
        node('Softmax', ['inner'], ['out']),
      ),
      else_branch: branch(node('Identity', ['x'], ['inner']), node('Sin', ['inner'], ['out'])),
    };
    const forked = model({
      inputs: [value('x', 'float32', [300, 300]), value('flag', 'bool', [])],
      nodes: [node('If', ['flag'], ['y'], branches, { name: 'fork' })],
    });
    await pick(page, ['forked.onnx', forked]);
    assert.deepEqual(await texts(page, '.optimisation .verdict > *'), [
      '5 → 4 nodes',
      '4 kept, 1 removed',
    ]);
    assert.deepEqual(await texts(page, 'tbody :is(b, .within)'), [
      'If',
      ...['MatMul', 'in fork/then_branch', 'Softmax', 'in fork/then_branch'],
      ...['Sin', 'in fork/else_branch'],
    ]);
    assert.equal((await texts(page, '.times .op'))[0], 'Sin');
    await fill(page, 'Value of flag', 'true');
    const timed = await texts(page, '.times .op');
    assert.deepEqual([timed[0], timed.includes('Sin')], ['MatMul', false]);
  });

  test('opens each of two models afresh, with its own size, and the last after a reload', async (t) => {
    const page = await demo.open(t, 'inspector');
    const long = (prefix) =>
      model({
        inputs: [value(`${prefix}0`, 'float32', [2, 2])],
        nodes: Array.from({ length: 150 }, (_, i) =>
          node('Softmax', [`${prefix}${i}`], [`${prefix}${i + 1}`], {}, { name: `node${i}` }),
        ),
        outputs: [`${prefix}150`],
      });
    const caption = () => texts(page, '.source :is(h2, .detail)');
    const sized = (name, bytes) => [name, `${(bytes.length / 1000).toPrecision(3) / 1} kB`];
    await pick(page, ['a.onnx', long('a')], ['b.onnx', long('beta')], ['README', 'words']);
    assert.deepEqual(await caption(), sized('a.onnx', long('a')));
    await choose(page, 'As imported');
    await click(page, 'Next');
    await page.locator('.scroller').evaluate((list) => list.scrollTo(0, 300));

    await click(page, 'b.onnx');
    assert.deepEqual(await caption(), sized('b.onnx', long('beta')));
    assert.deepEqual(await texts(page, 'label:has(:checked), .range'), [
      'Optimised',
      '1–100 of 150 nodes',
    ]);
    assert.equal(await page.locator('.scroller').evaluate(({ scrollTop }) => scrollTop), 0);

    await page.getByText('Saved in this browser: b.onnx').waitFor();
    await reload(page);
    await fill(page, 'Filter nodes', 'BETA77');
    assert.deepEqual(await texts(page, 'tbody :is(.name, .output)'), ['node76', 'beta77']);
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
    assert.match(await text(page, '.times small'), /on zeros of shape \[2, 2]$/);

    await page.getByRole('button', { name: 'Next' }).click();
    assert.equal(await text(page, '.range'), '101–200 of 2,000 nodes');
    assert.equal((await texts(page, 'tbody .name'))[0], 'v101');
  });

  test('lists all that an unsupported model lacks, and names the fault of a bad file', async (t) => {
    const page = await demo.open(t, 'inspector');
    const nodes = [node('Unheard', ['x'], ['looped']), node(MARKUP, ['looped'], ['y'])];
    await pick(page, ['loop.onnx', model({ nodes, inputs: [value('x', COMPLEX64, [2])] })]);
    assert.deepEqual(await texts(page, '.missing li'), [
      'dtype complex64',
      `operator ${MARKUP}`,
      'operator Unheard',
    ]);
    await pick(page, ['dense.onnx', DENSE]);
    for (const [bytes, message] of [
      ['', /is empty/],
      ['<html>', /is an HTML page/],
      [DENSE.slice(0, 40), /is truncated/],
    ]) {
      await pick(page, ['bad.onnx', bytes]);
      assert.match(await text(page, '.source .error'), message);
      assert.match(await text(page, '.source .error'), /^bad.onnx could not be opened. [A-Z]\w* /);
    }
    await fill(page, 'rows', '3');
    assert.deepEqual(
      [await text(page, '.outputs dd'), await text(page, '.error')],
      ['float32 [6, 8]', ''],
    );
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
      'split.onnx keeps weights in b.bin. Choose the files together.',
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
    assert.deepEqual(hub.requests, []);
    await click(page, 'MiniLM, 23 MB');
    await fill(page, 'sequence_length', '9');
    assert.equal(await text(page, '.outputs dd'), 'float32 [batch_size, 9, 384]');
    assert.match((await texts(page, '.times .op')).join(), /MatMul/);
    assert.deepEqual(hub.requests, [INT8]);
  });
});
