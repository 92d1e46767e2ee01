import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import * as sw from 'stridewise';
import { skipWithoutChromium } from '../support/browser.js';
import {
  assertFitsPhone,
  choose,
  click,
  fill,
  focused,
  marked,
  MARKUP,
  pick,
  press,
  reload,
  startDemo,
  text,
} from './demo.js';

await sw.init();

const [HEIGHT, WIDTH] = [13, 21];
const PIXELS = Array.from({ length: HEIGHT * WIDTH * 4 }, (_, i) =>
  i % 4 === 3 ? 255 : (i * i * 7 + i) % 251,
);

async function pickSmallImage(page) {
  const url = await page.evaluate(
    ([pixels, width, height]) => {
      const canvas = Object.assign(document.createElement('canvas'), { width, height });
      canvas
        .getContext('2d')
        .putImageData(new ImageData(Uint8ClampedArray.from(pixels), width), 0, 0);
      return canvas.toDataURL();
    },
    [PIXELS, WIDTH, HEIGHT],
  );
  await pick(page, ['small.png', Buffer.from(url.split(',')[1], 'base64')]);
}

const svg = (attributes) =>
  `<svg xmlns="http://www.w3.org/2000/svg" ${attributes}><rect width="100%" height="100%" fill="red"/></svg>`;

const shown = (page) =>
  page.evaluate(() => {
    const canvas = document.querySelector('.result canvas');
    const [given, line, shape, check] = [
      '.given',
      '.line-of-code',
      '.result .shape',
      '.verdict small',
    ].map((selector) => document.querySelector(selector).textContent);
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return { given, line, shape, check, pixels: [...data] };
  });

/** Runs the code on show, here, and compares its result with the shape and the picture. */
async function assertCodeMadePicture(page, pattern) {
  const { given, line, shape, check, pixels } = await shown(page);
  assert.match(`${given}\n${line}`, pattern);
  assert.equal(check, 'Same result, byte for byte', line);
  sw.scope(() => {
    const image = sw.tensor(PIXELS, { shape: [HEIGHT, WIDTH, 4], dtype: 'uint8' });
    const result = new Function('sw', 'image', `${given}\nreturn ${line};`)(sw, image);
    assert.equal(shape, `uint8 [${result.shape.join(', ')}]`);
    assert.deepEqual(pixels, [...sw.toImageData(result).data], line);
  });
}

describe('the playground', { skip: skipWithoutChromium() }, () => {
  let demo;
  before(async () => (demo = await startDemo()));
  after(() => demo.close());

  test('is the first page, and shows a picture, its shape, its code and two times', async (t) => {
    const page = await demo.open(t, '');
    await fill(page, 'Index expression', '::-1, 100:400, :3');
    assert.equal(await text(page, '.result .shape'), 'uint8 [720, 300, 3]');
    assert.equal(await text(page, '.line-of-code'), `image.at('::-1, 100:400, :3').copy()`);
    assert.match(await text(page, '.lanes'), /^stridewise[\d.]+ [mµ]sPlain JS[\d.]+ [mµ]s$/);
    const [corner, source] = await page.evaluate(() => {
      const pixel = (selector, x, y) => [
        ...document.querySelector(selector).getContext('2d').getImageData(x, y, 1, 1).data,
      ];
      return [pixel('.result canvas', 0, 0), pixel('.source canvas', 100, 719)];
    });
    assert.deepEqual(corner, source);
    assert.equal(source[3], 255);
  });

  test('every operator shows the code that made its picture, and leaks nothing', async (t) => {
    const page = await demo.open(t, 'playground');
    await pickSmallImage(page);
    const memory = await text(page, '.memory');
    assert.match(memory, /1 handle, 1\.\d+ kB/);
    for (const expression of [
      '2:9',
      '::-2, ::3',
      '..., [2, 1, 0]',
      '..., 1',
      '[[0, 5], [7, 1]], 3',
    ]) {
      await fill(page, 'Index expression', expression);
      await assertCodeMadePicture(page, /image\.at/);
    }
    const steps = [
      ['Gather', /sin.*gatherElements.*axis: 1/s],
      ['Fluted glass', /x\.remainder/],
      ['0: up and down', /y\.remainder.*axis: 0/s],
      ['Sorted', /argsort/],
      ['Slice', /lower: \[1, 2, 0\], upper: \[10, 17, 3\]/],
      ['Select', /greater\(140\).*sw\.select/s],
      ['Flipped', /'::-1'/],
      ['Clear', /zeros/],
      ['Reduce', /'mean', { axes: \[2\]/],
      ['Rows', /'mean', { axes: \[0\]/],
      ['Max', /'max', { axes: \[0\]/],
      ['Columns', /'max', { axes: \[1\]/],
      ['Min', /'min', { axes: \[1\]/],
      ['Pixels', /'min', { axes: \[0, 1\]/],
      ['Mean', /'mean', { axes: \[0, 1\]/],
    ];
    for (const [name, pattern] of steps) {
      await choose(page, name);
      await assertCodeMadePicture(page, pattern);
    }
    assert.equal(await text(page, '.memory'), memory);
  });

  test('draws scalars, empty results and other shapes that are no image', async (t) => {
    const page = await demo.open(t, 'playground');
    await pickSmallImage(page);
    for (const [expression, caption] of [
      ['0, 0, 1', `uint8 [] [${PIXELS[1]}]`],
      ['5:2', 'uint8 [0, 21, 4] no elements'],
      ['None, ..., None, :2', 'uint8 [1, 13, 21, 1, 2]'],
      ['..., [0, 1, 2, 3, 0]', 'uint8 [13, 21, 5]'],
    ]) {
      await fill(page, 'Index expression', expression);
      assert.deepEqual([await text(page, 'figcaption'), await text(page, '.error')], [caption, '']);
      assert.notEqual(await text(page, '.verdict small'), 'The results differ');
    }
  });

  test('shows each error beside its cause, as text, and recovers', async (t) => {
    const page = await demo.open(t, 'playground');
    await fill(page, 'Index expression', '9000');
    assert.match(await text(page, '[data-operator=index] .error'), /9000.*720/);
    assert.equal(await page.getByLabel('Index expression').getAttribute('aria-invalid'), 'true');
    await fill(page, 'Index expression', MARKUP);
    assert.match(await text(page, '[data-operator=index] .error'), /^at: /);
    await choose(page, 'Slice');
    assert.equal(await text(page, '.error'), '');
    await fill(page, 'Upper', '721, 500, 3');
    assert.match(await text(page, '[data-operator=slice] .error'), /^slice: .*721/);
    await pick(page, [MARKUP, 'not a picture']);
    assert.equal(
      await text(page, '.source .error'),
      `${MARKUP} is not an image that this browser can decode.`,
    );
    await fill(page, 'Upper', '720, 500, 3');
    assert.equal(await text(page, '.result .shape'), 'uint8 [331, 199, 3]');
  });

  test('marks the one box that is wrong, and quotes its text', async (t) => {
    const page = await demo.open(t, 'playground');
    await choose(page, 'Slice');
    for (const [box, typed, good, message, boxes = [box]] of [
      ['Upper', '576, 1o24, 3', '(576, 1024, 3)', /^Upper: “1o24” is not a whole number.$/],
      ['Upper', '576, 2000, 3', '576x1024x3', /axis 1 needs/],
      ['Lower', '1,,2', '0 0 0', /^Lower: a number is missing/],
      ['Lower', '600, 0, 0', '[0, 0, 0]', /axis 0 needs/, ['Lower', 'Upper']],
      ['Strides', '1, 1', '1, 1, 1', /needs 3 numbers/],
    ]) {
      await fill(page, box, typed);
      assert.match(await text(page, '.error'), message);
      assert.deepEqual(await marked(page), boxes);
      await fill(page, box, good);
      assert.deepEqual([await marked(page), await text(page, '.error')], [[], '']);
    }
  });

  test('takes SVG, says what it shrank, and keeps the image and the controls until Reset', async (t) => {
    const page = await demo.open(t, 'playground', { viewport: { width: 1280, height: 800 } });
    await pick(page, ['tall.svg', svg('width="1000" height="4096"')]);
    const remark = 'Scaled down from 1000 × 4096 to 500 × 2048 pixels.';
    assert.equal(await text(page, '.source .status'), remark);
    const fit = (canvas) => getComputedStyle(canvas).objectFit;
    assert.equal(await page.locator('.source canvas').evaluate(fit), 'contain');

    await pick(page, ['notes.txt', 'no picture']);
    const { y, height } = await page.locator('.source .error').boundingBox();
    assert.ok(y > 0 && y + height < 800);
    await fill(page, 'Index expression', '5, 5');
    assert.equal(await text(page, '.error'), '');

    await page.locator('.saved').waitFor();
    await reload(page);
    assert.equal(await text(page, 'figcaption'), 'uint8 [4] [255, 0, 0, 255]');
    await click(page, 'Reset');
    assert.equal(await focused(page), 'INPUT');
    await page.locator('.saved').waitFor({ state: 'hidden' });
    assert.equal(await text(page, '.source .shape'), 'uint8 [720, 1280, 4]');
  });

  test('draws a row or a column of pixels in colour, across the frame', async (t) => {
    const page = await demo.open(t, 'playground');
    await pickSmallImage(page);
    const canvas = page.locator('.result canvas');
    const look = (made) => [made.width, made.height, getComputedStyle(made).objectFit];
    await fill(page, 'Index expression', '0');
    assert.deepEqual(await canvas.evaluate(look), [WIDTH, 1, 'fill']);
    assert.deepEqual((await shown(page)).pixels, PIXELS.slice(0, 4 * WIDTH));
    await fill(page, 'Index expression', ':, 0, :3');
    assert.deepEqual(await canvas.evaluate(look), [1, HEIGHT, 'fill']);
    await fill(page, 'Index expression', ':, :3, 0');
    assert.deepEqual(await canvas.evaluate(look), [3, HEIGHT, 'contain']);
  });

  test('on a phone, shows a large result beside its box and clear of its label', async (t) => {
    const page = await demo.open(t, 'playground', { viewport: { width: 390, height: 844 } });
    await click(page, '::-1, 100:400, :3');
    const [picture, label, box] = await Promise.all(
      ['.result canvas', 'figcaption', '[name=expression]'].map((part) =>
        page.locator(part).boundingBox(),
      ),
    );
    assert.ok(picture.height > 350);
    assert.ok(label.y >= picture.y + picture.height);
    assert.ok(box.y + box.height - picture.y < 700);
  });

  test('works by keyboard, and ends on the last of many quick edits', async (t) => {
    const page = await demo.open(t, 'playground');
    await page.getByRole('link').last().focus();
    await press(page, 'Tab', 'ArrowLeft', 'Tab', ...Array(30).fill('ArrowRight'));
    assert.match(await text(page, '.given'), /greater\(170\)/);
  });

  test('fits a phone, and follows the colour scheme', async (t) => {
    const page = await demo.open(t, 'playground');
    await choose(page, 'Gather');
    await assertFitsPhone(page);
    const isDarkOnLight = async (colorScheme) => {
      await page.emulateMedia({ colorScheme });
      const [ink, paper] = await page.evaluate(() => {
        const { color, backgroundColor } = getComputedStyle(document.body);
        return [color, backgroundColor].map((rgb) => Number(rgb.match(/\d+/g)[1]));
      });
      return ink < paper;
    };
    assert.deepEqual([await isDarkOnLight('light'), await isDarkOnLight('dark')], [true, false]);
  });
});
