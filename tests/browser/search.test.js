import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, beforeEach, describe, test } from 'node:test';
import { Tokenizer } from '@huggingface/tokenizers';
import * as sw from 'stridewise';
import { skipWithoutChromium } from '../support/browser.js';
import { skipWithoutMiniLm } from '../support/minilm.js';
import { model, node, tensor, value } from '../support/onnx/build.js';
import {
  assertFitsPhone,
  choose,
  click,
  reload,
  fill,
  MARKUP,
  pick,
  press,
  settled,
  startDemo,
  text,
  texts,
  watchTexts,
} from './demo.js';
import { FLOAT32, Hub, INT8, pathOf, TOKENIZER } from './hub.js';

await sw.init();

const PASSAGE_BOX = 'Passages, one on each line';

const load = (page) => click(page, 'Download model');
const status = (page) => text(page, '.model .status');
const own = (name, file) => [name, readFileSync(pathOf(file))];
const hits = (page) =>
  page
    .locator('.hits li')
    .evaluateAll((all) => all.map(({ innerText }) => innerText.replaceAll('\n', '')));
const best = async (page) => (await texts(page, '.passage'))[0];

/** The cosine of each pair of texts, by the model's own recipe, with pooling in plain JavaScript. */
async function cosinesOf(sentences) {
  const [tokenizerJson, config] = [TOKENIZER, TOKENIZER.replace('.json', '_config.json')].map(
    (file) => JSON.parse(readFileSync(pathOf(file))),
  );
  const tokenizer = new Tokenizer(tokenizerJson, config);
  const graph = await sw.loadOnnx(pathOf(FLOAT32));
  const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0);
  const vectors = sentences.map((sentence) => {
    const { ids, attention_mask } = tokenizer.encode(sentence);
    const feeds = {
      input_ids: [ids],
      attention_mask: [attention_mask],
      token_type_ids: [ids.map(() => 0)],
    };
    const [states] = graph.run(feeds).last_hidden_state.toArray();
    return states.reduce((sum, state) => sum.map((x, i) => x + state[i]));
  });
  graph.dispose();
  return vectors.map((a) => vectors.map((b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b))));
}

describe('semantic search', { skip: skipWithoutChromium() || (await skipWithoutMiniLm()) }, () => {
  const hub = new Hub();
  let demo;
  before(async () => (demo = await startDemo(hub.routes)));
  beforeEach(() => hub.reset());
  after(() => demo.close());

  test('downloads only when asked, and ranks as keys are typed, without leaking', async (t) => {
    const page = await demo.open(t, 'search');
    await page.getByRole('link').last().focus();
    await press(page, 'Tab', 'Tab');
    assert.deepEqual(hub.requests, []);
    await press(page, 'Enter');
    assert.deepEqual(hub.requests, [TOKENIZER, INT8]);
    assert.match(await text(page, '.verdict'), /^[\d.]+ [mµ]?s to run 9 tokens/);
    assert.doesNotMatch(await text(page, '.ranking'), /-0\.00/);

    await page.getByLabel('Query', { exact: true }).selectText();
    await press(page, ...'Mars');
    assert.match(await best(page), /Mars/);

    const topics = [];
    for (const example of await texts(page, '.chips button')) {
      await click(page, example);
      await settled(page);
      const [first, second] = await texts(page, '.hits .tag');
      topics.push([first, second].map((number) => Math.ceil(number / 3)));
      assert.match(await text(page, '.memory'), /12 handles/);
    }
    assert.deepEqual(topics, [
      [4, 4],
      [2, 2],
      [3, 3],
      [1, 1],
    ]);
  });

  test('shows the cosines that the model gives, in the list and in the heat map', async (t) => {
    const page = await demo.open(t, 'search');
    await choose(page, 'float32');
    await load(page);
    const query = 'Où est le CAFÉ?';
    const passages = ['Interest rates rose.', 'The cafe is round the corner.', 'I drink coffee.'];
    await fill(page, PASSAGE_BOX, passages.join('\n \n'));
    await fill(page, 'Query', query);

    const cosines = (await cosinesOf([query, ...passages])).map((row) =>
      row.map((x) => (Math.round(100 * x) / 100).toFixed(2)),
    );
    assert.deepEqual(await texts(page, '.heat-map td[title]'), cosines.flat());
    assert.deepEqual(
      await hits(page),
      [2, 3, 1].map((n) => `${n}${passages[n - 1]}${cosines[0][n]}`),
    );
    assert.match(await text(page, '.memory'), /3 handles/);
  });

  test('keeps passages as text, and takes long, repeated, many or no passages', async (t) => {
    const page = await demo.open(t, 'search');
    await load(page);
    await fill(
      page,
      PASSAGE_BOX,
      [MARKUP, 'rain '.repeat(5000), 'x'.repeat(300), '猫 🐈', MARKUP].join('\n'),
    );
    await fill(page, 'Query', MARKUP);
    assert.deepEqual((await hits(page)).slice(0, 2), [`1${MARKUP}1.00`, `5${MARKUP}1.00`]);
    assert.equal(await text(page, '.passage-count'), '5 passages, 1 too long to be read in full');
    await assertFitsPhone(page);

    const long = page.locator('.hits li', { hasText: 'rain' });
    await long.getByRole('button', { name: 'Show all' }).click();
    const isCut = (passage) => passage.scrollHeight > passage.clientHeight;
    assert.equal(await long.locator('.passage').textContent(), 'rain '.repeat(5000).trim());
    assert.equal(await long.locator('.passage').evaluate(isCut), false);
    assert.equal(await page.locator('.hits li', { hasText: '猫' }).getByRole('button').count(), 0);

    for (const query of ['rain '.repeat(300), `rain${' '.repeat(9000)}snow`]) {
      await fill(page, 'Query', query);
      assert.match(await text(page, '.cut'), /^The query is too long: only its first \d+ tokens/);
    }

    await fill(page, 'Query', 'cat');
    assert.equal(await text(page, '.cut'), '');
    const numbered = Array.from({ length: 150 }, (_, i) => `Invoice ${i}`);
    const repeated = Array(999).fill('Invoice 0');
    const notices = await watchTexts(page, '.partial');
    await fill(
      page,
      PASSAGE_BOX,
      [...numbered.map((start) => start.repeat(9)), ...repeated, 'A kitten'].join('\n'),
    );
    assert.match((await notices())[0], /^Not final: [\d,]+ of 1,150 passages/);
    assert.deepEqual(
      [await best(page), await text(page, '.passage-count'), await text(page, '.partial')],
      ['A kitten', '1,150 passages', ''],
    );
    const fits = (label) => label.offsetWidth <= label.parentElement.offsetWidth;
    for (const label of await page.locator('.heat-map th span').all()) {
      assert.ok(await label.evaluate(fits), await label.textContent());
    }
    assert.equal((await texts(page, '.heat-map th')).at(-1), '1150');

    const list = page.locator('.hits');
    await list.evaluate((hits) => hits.scrollTo(0, 500));
    await fill(page, 'Query', 'a bill');
    assert.equal(await list.evaluate(({ scrollTop }) => scrollTop), 0);

    await fill(page, PASSAGE_BOX, '');
    assert.equal(await text(page, '.placeholder'), 'Add some passages to search.');
    await fill(page, 'Query', ' ');
    assert.equal(await text(page, '.placeholder'), 'Type a query to rank the passages.');
    assert.match(await text(page, '.memory'), / 0 handles/);
  });

  test('keeps the passages and the query over a reload, until the samples are asked for', async (t) => {
    const page = await demo.open(t, 'search');
    const boxes = () =>
      Promise.all(
        [PASSAGE_BOX, 'Query'].map((label) => page.getByLabel(label, { exact: true }).inputValue()),
      );
    const [samples] = await boxes();
    await fill(page, PASSAGE_BOX, 'Mine\nand more');
    await fill(page, 'Query', '');
    await reload(page);
    assert.deepEqual(await boxes(), ['Mine\nand more', '']);
    await click(page, 'Restore the samples');
    await reload(page);
    assert.deepEqual(await boxes(), [samples, '']);
  });

  test('describes local files, keeps them over a reload, and deletes them', async (t) => {
    const page = await demo.open(t, 'search');
    const card = () => texts(page, 'legend, label:has(:checked), .saved');
    const described = [
      'A model from your files',
      'Your files',
      'Saved in this browser: mine #1.onnx, tokenizer.json (23.7 MB). Delete',
    ];
    await pick(page, own('mine #1.onnx', INT8));
    assert.equal(await status(page), 'Now choose tokenizer.json.');
    await pick(page, ['tokenizer_config.json', '{}'], own('tokenizer.json', TOKENIZER));
    await page.locator('.saved').waitFor();
    assert.deepEqual(await card(), described);

    await reload(page);
    await page.locator('.hits').waitFor();
    assert.match(await status(page), /^mine #1.onnx is ready: 23.0 MB/);
    assert.deepEqual(await card(), described);
    await click(page, 'Delete');
    await page.locator('.saved').waitFor({ state: 'hidden' });
    await reload(page);
    await page.getByRole('radio', { name: 'int8', checked: true }).waitFor();
    assert.deepEqual([await status(page), await text(page, '.saved'), hub.requests], ['', '', []]);
  });

  test('names a bad file, and keeps the model that works', async (t) => {
    const page = await demo.open(t, 'search');
    await load(page);
    const tokenizer = own('tokenizer.json', TOKENIZER);
    const ids = value('input_ids', 'int64', [1, 'n']);
    const relu = model({ nodes: [node('Relu', ['x'], ['y'])], inputs: [value('x')] });
    const sum = model({
      nodes: [node('ReduceSum', ['input_ids'], ['y'], { keepdims: 0 })],
      inputs: [ids],
    });
    const fewWords = model({
      weights: [tensor('table', 'float32', [2, 16], Array(32).fill(1))],
      nodes: [node('Gather', ['table', 'input_ids'], ['y'])],
      inputs: [ids],
    });
    for (const [files, message] of [
      [[[MARKUP, '']], /^<img.* is neither an .onnx file nor tokenizer.json.$/],
      [
        [
          ['a.onnx', relu],
          ['b.onnx', relu],
        ],
        /^Choose one model, not both a.onnx and b.onnx.$/,
      ],
      [
        [
          ['relu.onnx', relu],
          ['tokenizer.json', '{}'],
        ],
        /^tokenizer.json could not be read/,
      ],
      [
        [tokenizer],
        /^relu.onnx does not work as a sentence encoder. It has no input named input_ids/,
      ],
      [
        [['sum.onnx', sum]],
        /^sum.onnx does not work as a sentence encoder. It gives y, and no embedding/,
      ],
      [[['few.onnx', fewWords]], /^few.onnx .* may not belong together.$/],
      [[['cut.onnx', relu.slice(0, 20)]], /^cut.onnx could not be opened. .*is truncated/],
    ]) {
      await pick(page, ...files);
      assert.match(await text(page, '.error'), message);
      assert.equal(await text(page, '.action'), 'Unload');
    }
    await fill(page, 'Query', 'Mars');
    assert.match(await best(page), /Mars/);
    assert.equal(await text(page, '.error'), '');
    assert.match(await status(page), /^model_quantized.onnx is ready/);
    await click(page, 'Unload');
    assert.equal(await text(page, '.placeholder'), 'Load the model to start searching.');
  });
});
