import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { skipWithoutChromium } from '../support/browser.js';
import { SAMPLE_RATE, skipWithoutSpeech, speak } from '../support/pipelines/speech.js';
import {
  assertFitsPhone,
  click,
  MARKUP,
  pick,
  settled,
  startDemo,
  text,
  texts,
  watchTexts,
} from './demo.js';
import { Hub, skipWithoutWhisper } from './hub.js';

/** The smallest Whisper mishears the other words of a synthetic voice now and then. */
const WORDS = /nice today.* after lunch/i;

/** A 16-bit WAV file of these channels. */
function wav(channels, rate = SAMPLE_RATE) {
  const frame = 2 * channels.length;
  const bytes = Buffer.alloc(44 + frame * channels[0].length);
  bytes.write('RIFF----WAVEfmt --------------------data');
  const format = [16, 1 + (channels.length << 16), rate, rate * frame, frame + (16 << 16)];
  format.forEach((word, i) => bytes.writeUInt32LE(word, 16 + 4 * i));
  bytes.writeUInt32LE(bytes.length - 8, 4);
  bytes.writeUInt32LE(bytes.length - 44, 40);
  channels.forEach((samples, channel) =>
    samples.forEach((x, i) => bytes.writeInt16LE(x * 32767, 44 + i * frame + 2 * channel)),
  );
  return bytes;
}

const silence = (seconds) => new Float32Array(seconds * SAMPLE_RATE);

const skip = skipWithoutChromium() || skipWithoutSpeech() || (await skipWithoutWhisper());

describe('speech to text', { skip }, () => {
  let demo, folder, speech;
  before(async () => {
    speech = speak();
    folder = mkdtempSync(join(tmpdir(), 'stridewise-microphone-'));
    const heard = join(folder, 'heard.wav');
    writeFileSync(heard, wav([Float32Array.from([...silence(1), ...speech, ...silence(60)])]));
    demo = await startDemo(new Hub().routes, [
      '--use-fake-device-for-media-stream',
      `--use-file-for-fake-audio-capture=${heard}`,
    ]);
  });
  after(async () => {
    await demo.close();
    rmSync(folder, { recursive: true });
  });

  test('transcribes a file word by word, on a host that is not isolated', async (t) => {
    const page = await demo.open(t, 'speech');
    const wasm = [];
    page
      .context()
      .on('request', (request) => request.url().endsWith('.wasm') && wasm.push(request.url()));
    // In one channel of two, at twice the rate.
    const doubled = Float32Array.from({ length: 2 * speech.length }, (_, i) => speech[i >> 1]);
    await pick(page, [MARKUP, wav([doubled.map(() => 0), doubled], 2 * SAMPLE_RATE)]);
    assert.equal(
      await text(page, '.placeholder'),
      `${MARKUP} is waiting for the model. Load that next.`,
    );
    const transcripts = await watchTexts(page, '.pieces');
    await click(page, 'Download model');
    assert.match(await text(page, '.words'), WORDS);
    assert.ok((await transcripts()).length > 5);

    const seconds = speech.length / SAMPLE_RATE;
    assert.match(
      await text(page, '.time'),
      RegExp(`^[\\d.]+ m?sfor ${seconds.toFixed(1)} s of audio$`),
    );
    assert.equal(await text(page, '.threads'), '1thread: this host is not cross-origin isolated');
    const assets = join(demo.folder, 'assets');
    assert.equal(wasm.length, 1);
    const megabytes = statSync(join(assets, wasm[0].split('/').at(-1))).size / 1e6;
    assert.equal(await text(page, '.runtime strong'), `${megabytes.toFixed(1)} MB`);
    assert.deepEqual(
      readdirSync(assets).filter((name) => name.startsWith('ort-wasm')),
      [],
    );

    // The sentence ends in silence, and most of a voice lies in the low bands.
    const { width, height, top, bottom, end } = await page
      .locator('.pieces canvas')
      .evaluate((canvas) => {
        const { width, height } = canvas;
        const red = (...area) => {
          const { data } = canvas.getContext('2d').getImageData(...area);
          return data.reduce((sum, x, i) => (i % 4 ? sum : sum + x), 0) / (data.length / 4);
        };
        const [top, bottom] = [0, 60].map((y) => red(0, y, width, 20));
        return { width, height, top, bottom, end: red(width - 5, 60, 5, 20) };
      });
    assert.deepEqual([Math.round(width / 10), height], [Math.round(10 * seconds), 80]);
    assert.ok(bottom > top && bottom > 2 * end, `${top}, ${bottom}, ${end}`);
    await assertFitsPhone(page);

    for (const [file, message] of [
      [['notes.txt', 'no sound'], 'notes.txt holds no audio that this browser can decode.'],
      [['empty.wav', ''], 'empty.wav holds no audio that this browser can decode.'],
      [
        ['long.wav', wav([new Float32Array(11 * 60 * 8000)], 8000)],
        'long.wav is longer than the 10 minutes that this page takes.',
      ],
    ]) {
      await pick(page, file);
      assert.equal(await text(page, '.error'), message);
      assert.match(await text(page, '.words'), WORDS);
    }
    const hum = silence(3).map((_, i) => 0.1 * Math.sin(i / 20));
    for (const samples of [silence(3), hum]) {
      await pick(page, ['quiet.wav', wav([samples])]);
      assert.deepEqual(await texts(page, '.placeholder, .words, .error:not(:empty)'), [
        'quiet.wav holds only silence or a steady noise.',
      ]);
    }
  });

  test('records, and hears all of a file past 30 seconds, on an isolated host', async (t) => {
    const page = await demo.open(t, 'speech', { isolated: true, permissions: ['microphone'] });
    await click(page, 'Download model');
    await click(page, 'Record');
    await page.getByText(/Recording: (?!0:0[0-6])/).waitFor();
    await click(page, 'Stop');
    await page.getByText('Your recording').waitFor();
    await settled(page);
    assert.match(await text(page, '.words'), /today|walk|lunch/i);
    const cores = await page.evaluate(() => navigator.hardwareConcurrency);
    assert.match(await text(page, '.threads'), RegExp(`^${Math.min(cores, 4)}threads?$`));

    // The first sentence lies across the 30th second, and the last after a silent stretch.
    const long = silence(100);
    for (const second of [28, 92]) long.set(speech, second * SAMPLE_RATE);
    await pick(page, ['long.wav', wav([long])]);
    const words = await texts(page, '.words');
    assert.deepEqual(
      words.map((piece) => WORDS.test(piece)),
      [true, true],
      words.join('|'),
    );

    // From inside the page, since the first piece may be over before a click from outside arrives.
    await page.locator('.stop').evaluate((button) => {
      new MutationObserver(() => button.hidden || button.click()).observe(button, {
        attributes: true,
      });
    });
    await pick(page, ['long.wav', wav([long])]);
    assert.match(await text(page, '.transcript .notice'), /^Stopped at 1:/);
    assert.equal((await texts(page, '.words')).length, 1);
  });

  test('says that the microphone was refused', async (t) => {
    const page = await demo.open(t, 'speech', { permissions: [] });
    await click(page, 'Record');
    await page.getByText('The microphone was refused').waitFor();
    assert.deepEqual(await texts(page, '.audio .action, .clock:not(:empty)'), ['Record']);
  });

  test('says that there is no microphone, by either name that browsers give that', async (t) => {
    const page = await demo.open(t, 'speech');
    for (const name of ['NotFoundError', 'OverconstrainedError']) {
      await page.evaluate((name) => {
        navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', name));
      }, name);
      await click(page, 'Record');
      assert.match(await text(page, '.error'), /^No microphone was found/);
    }
  });
});
