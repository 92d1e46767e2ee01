import * as sw from 'stridewise';

/**
 * A stream of its own for one speaker. Dispose it when done.
 * @param {sw.Graph} model Silero VAD 5, which wants the last 64 samples again before each 512
 */
export function voiceStream(model) {
  const inputs = {
    samples: { shape: [1, 512] },
    context: { shape: [1, 64] },
    state: { shape: [2, 1, 128] },
  };
  return sw.scope(() => {
    const step = sw.graph(inputs, ({ samples, context, state }) => {
      const input = sw.concat([context, samples], 1);
      const { output, stateN } = model.run({ input, state, sr: 16000 });
      return { output, stateN, tail: samples.at(':, -64:') };
    });
    return step.withState({ state: 'stateN', context: 'tail' });
  });
}

/**
 * The chance that the next 32 ms hold speech.
 * @param {sw.StatefulGraph} stream
 * @param {Float32Array} samples 512 of them, at 16 kHz
 */
export function speechChance(stream, samples) {
  return sw.scope(() => Number(stream.run({ samples }).output));
}
