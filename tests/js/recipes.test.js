import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import * as sw from 'stridewise';
import { recipes } from '../../bench/cases/recipes.js';
import { makeInput } from '../../bench/harness/inputs.js';
import * as plain from '../../bench/libraries/plain-recipes.js';
import * as ours from '../../bench/libraries/stridewise-recipes.js';
import { detect } from '../../examples/recipes/detection.js';
import { generate } from '../../examples/recipes/generation.js';
import { logMel } from '../../examples/recipes/log-mel.js';
import { speechChance, voiceStream } from '../../examples/recipes/voice-activity.js';
import { sharedFolder, skipWithoutShared } from '../support/needs.js';
import { importPeer, skipWithoutPeers } from '../support/peers.js';
import { liveMemory } from '../support/tensors.js';

await sw.init();

/** For each output. Segmentation's input may be one level of 255 off, before it is normalised. */
const ALLOWED = { detection: [0], sampling: [0], embedding: [0, 1e-6], segmentation: [0.018, 0] };

const VARIANTS = {
  detection: [{}, { minScore: 0.999, iouThreshold: 0.1 }],
  sampling: [0, 0.2, 0.5, 0.8, 0.999].map((random) => ({ random, temperature: 0.002 })),
};

for (const { op, inputs: specs, params } of recipes) {
  test(`${op} agrees with plain loops, and leaves nothing behind`, () => {
    const inputs = specs.map(makeInput);
    const before = liveMemory();
    for (const variant of VARIANTS[op] ?? [{}]) {
      const tasks = [ours, plain].map((side) => side[op](inputs, { ...params, ...variant }));
      const [actual, expected] = tasks.map((task) => task.run());
      tasks[0].close?.();
      ALLOWED[op].forEach((allowed, i) => {
        assert.ok(expected[i].length > 0);
        assert.equal(actual[i].length, expected[i].length);
        const wrong = expected[i].findIndex((x, j) => !(Math.abs(x - actual[i][j]) <= allowed));
        assert.equal(wrong, -1, `output ${i}: ${actual[i][wrong]}, not ${expected[i][wrong]}`);
      });
    }
    assert.deepEqual(liveMemory(), before);
  });
}

test('a picture with nothing in it has no boxes', () => {
  assert.deepEqual(detect(new Float32Array(84 * 100)), new Float32Array(0));
});

test('the example runs those that need no model', () => {
  const example = fileURLToPath(new URL('../../examples/recipes.js', import.meta.url));
  const printed = execFileSync(process.execPath, [example], { encoding: 'utf8' });
  assert.match(
    printed,
    /boxes: \d+\nnext token: \d+\nnearest rows: \d+[^]*cut-out: 640 by 480\nlog-mel features: 240000/,
  );
});

/** A rising tone that swells and fades, over faint noise. */
function chirp(length) {
  return sw.scope(() => {
    const time = sw.arange(length, { dtype: 'float64' }).divide(16000);
    const tone = time.multiply(time).multiply(2000).sin().multiply(time.multiply(3).sin());
    return tone
      .add(sw.randomNormal([length], { seed: 1, std: 1e-3 }))
      .astype('float32')
      .toTypedArray();
  });
}

test("log-mel features are Whisper's", { skip: skipWithoutPeers() }, async () => {
  const { WhisperFeatureExtractor } = await importPeer('@huggingface/transformers');
  const audio = chirp(70000);
  for (const nMels of [80, 128]) {
    const frames = { n_fft: 400, hop_length: 160, n_samples: 480000, nb_max_frames: 3000 };
    const extract = new WhisperFeatureExtractor({
      feature_size: nMels,
      sampling_rate: 16000,
      ...frames,
    });
    const { data } = (await extract(audio)).input_features;
    assert.ok(sw.allclose(logMel(audio, { nMels }), data, { rtol: 0, atol: 1e-4 }));
  }
});

test(
  'a voice stream gives what running the model by hand does',
  { skip: skipWithoutShared() },
  async () => {
    const before = liveMemory();
    const model = await sw.loadOnnx(`${sharedFolder}/models/silero-vad/model.onnx`);
    const audio = chirp(64 + 512 * 8).fill(0, 0, 64);
    sw.scope(() => {
      const stream = voiceStream(model);
      let state = sw.zeros([2, 1, 128]);
      for (let at = 64; at < audio.length; at += 512) {
        const { output, stateN } = model.run({
          input: [audio.subarray(at - 64, at + 512)],
          state,
          sr: 16000,
        });
        state = stateN;
        assert.ok(
          sw.allclose(speechChance(stream, audio.subarray(at, at + 512)), output, { rtol: 1e-3 }),
        );
      }
    });
    model.dispose();
    assert.deepEqual(liveMemory(), before);
  },
);

test('generation feeds each token and the caches back, and frees them when it is stopped', () => {
  const ids = { dtype: 'int64', shape: ['batch', 'n'] };
  const inputs = {
    input_ids: ids,
    position_ids: ids,
    'past_key_values.0.key': { shape: ['batch', 1, 'past', 1] },
  };
  // The next token is the sum of all so far and the last position, modulo 100.
  const model = sw.graph(inputs, ({ input_ids, position_ids, 'past_key_values.0.key': past }) => {
    const present = sw.concat([past, input_ids.expandDims([1, 3])], 2);
    const next = present.sum([1, 2]).add(position_ids.at(':, -1:')).astype('int32').remainder(100);
    return { logits: next.oneHot(100), 'present.0.key': present };
  });
  const { tensors } = sw.memory();
  const [first, second, third] = generate(model, [3, 4]);
  assert.deepEqual([first, second, third, sw.memory().tensors], [8, 17, 35, tensors]);
  model.dispose();
});
