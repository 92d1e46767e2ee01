import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { after, before, beforeEach, describe, test } from 'node:test';
import { Tokenizer } from '@huggingface/tokenizers';
import * as sw from 'stridewise';
import { skipWithoutChromium } from '../support/browser.js';
import { skipWithoutMiniLm } from '../support/minilm.js';
import { model, node, value } from '../support/onnx/build.js';
import {
  assertFitsPhone,
  choose,
  fill,
  MARKUP,
  pick,
  press,
  settled,
  startDemo,
  text,
  texts,
} from './demo.js';
import { FLOAT32, Hub, INT8, pathOf, TOKENIZER } from './hub.js';

await sw.init();

const PASSAGE_BOX = 'Passages, one on each line';

const click = (page, name) => page.getByRole('button', { name, exact: true }).click();

async function loadEnded(page) {
  await page.locator('.model:not([data-state=loading])').waitFor();
  await settled(page);
}

async function load(page, button = 'Download model') {
  await click(page, button);
  await loadEnded(page);
}

const status = (page) => text(page, '.model [role=status]');
const best = async (page) => (await texts(page, '.passage'))[0];

/** The cosine of each pair of texts, by the model's own recipe, with pooling in plain JavaScript. */
async function cosinesOf(sentences) {
  const [tokenizerJson, config] = [TOKENIZER, 'tokenizer_config.json'].map((file) =>
    JSON.parse(readFileSync(pathOf(file))),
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
    await loadEnded(page);
    assert.deepEqual(hub.requests, [TOKENIZER, INT8]);
    assert.match(await text(page, '.verdict'), /^[\d.]+ m?s to run 9 tokens/);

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
      row.map((x) => x.toFixed(2)),
    );
    assert.deepEqual(await texts(page, '.heat-map td[title]'), cosines.flat());
    assert.deepEqual(
      await texts(page, '.hits li'),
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
    assert.deepEqual((await texts(page, '.hits li')).slice(0, 2), [
      `1${MARKUP}1.00`,
      `5${MARKUP}1.00`,
    ]);
    assert.equal(await text(page, '.passage-count'), '5 passages, 1 too long to be read in full');
    await assertFitsPhone(page);

    const numbered = Array.from({ length: 80 }, (_, i) => `Invoice ${i}`);
    await fill(page, PASSAGE_BOX, [...numbered, 'A kitten'].join('\n'));
    await fill(page, 'Query', 'cat');
    assert.deepEqual(
      [await best(page), await text(page, '.passage-count')],
      ['A kitten', '81 passages'],
    );

    await fill(page, PASSAGE_BOX, '');
    assert.equal(await text(page, '.placeholder'), 'Add some passages to search.');
    await fill(page, 'Query', ' ');
    assert.equal(await text(page, '.placeholder'), 'Type a query to rank the passages.');
    assert.match(await text(page, '.memory'), / 0 handles/);
  });

  test('shows progress, and Cancel ends the download', async (t) => {
    const page = await demo.open(t, 'search');
    const stalled = hub.stallOnce(INT8, 11_500_000);
    await click(page, 'Download model');
    const closed = once(await stalled, 'close');
    await page.getByText('11.5 MB of 23.0 MB').waitFor();
    assert.equal(
      await page.getByRole('progressbar').evaluate((bar) => bar.value.toFixed(1)),
      '0.5',
    );
    await click(page, 'Cancel');
    await closed;
    assert.equal(await status(page), 'Cancelled.');
    assert.equal(await page.getByRole('progressbar').count(), 0);
    await load(page);
    assert.match(await status(page), /^model_quantized.onnx is ready/);
  });

  test('names each failure, retries, and saves only the good files for the next visit', async (t) => {
    const page = await demo.open(t, 'search');
    const signIn = (response) => response.end('<!doctype html><title>Sign in</title>');
    const cutShort = (response, bytes) =>
      response
        .writeHead(200, { 'content-length': bytes.length })
        .write(bytes.subarray(0, 1000), () => response.socket.end());
    let button = 'Download model';
    for (const [file, answer, message] of [
      [TOKENIZER, signIn, /^The tokenizer could not be read/],
      [
        INT8,
        (response) => response.writeHead(503).end(),
        /model_quantized.onnx answered with HTTP 503/,
      ],
      [INT8, cutShort, /cannot read .*model_quantized.onnx/],
      [INT8, signIn, /is an HTML page/],
    ]) {
      hub.answerOnce(file, answer);
      await load(page, button);
      assert.match(await text(page, '.error'), message);
      button = 'Retry';
    }
    await load(page, 'Retry');
    assert.equal(await text(page, '.error'), '');
    assert.deepEqual(hub.requests, [TOKENIZER, TOKENIZER, INT8, INT8, INT8, INT8]);

    hub.reset();
    await page.reload();
    await load(page, 'Load model');
    assert.match(await best(page), /dog|Cats/);
    assert.deepEqual(hub.requests, []);

    await load(page, 'Unload');
    assert.equal(await text(page, '.placeholder'), 'Load the model to start searching.');
    await click(page, 'Delete');
    await load(page);
    assert.deepEqual(hub.requests, [TOKENIZER, INT8]);
  });

  test('takes local files, together or one by one, and says what is wrong with them', async (t) => {
    const page = await demo.open(t, 'search');
    const errorAfter = async (...files) => {
      await pick(page, ...files);
      await loadEnded(page);
      return text(page, '.error');
    };
    const relu = model({ nodes: [node('Relu', ['x'], ['y'])], inputs: [value('x')] });

    assert.equal(
      await errorAfter([MARKUP, '']),
      `${MARKUP} is neither an .onnx file nor tokenizer.json.`,
    );
    assert.equal(await errorAfter(['relu.onnx', relu]), '');
    assert.equal(await status(page), 'Now choose tokenizer.json.');
    assert.match(await errorAfter([TOKENIZER, '{}']), /^The tokenizer could not be read/);
    assert.match(
      await errorAfter(
        ['vocab.json', '{}'],
        ['tokenizer_config.json', '{}'],
        [TOKENIZER, readFileSync(pathOf(TOKENIZER))],
      ),
      /not a text encoder/,
    );
    assert.equal(await errorAfter(pathOf(INT8)), '');
    assert.match(await best(page), /dog|Cats/);
    assert.deepEqual(hub.requests, []);
  });
});
