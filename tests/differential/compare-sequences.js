// Recurrent layers and Fourier transforms.
import { tensorOf } from '../support/onnx/random.js';
import { agreesWithOnnxRuntime } from './trials.js';

const scalar = (number) => tensorOf('int64', [], [number]);

function drawLayer(random, opType) {
  const blocks = { RNN: 1, GRU: 3, LSTM: 4 }[opType];
  const direction = random.pick('forward', 'reverse', 'bidirectional');
  const directions = direction === 'bidirectional' ? 2 : 1;
  const [steps, batch, depth] = [random.int(1, 5), random.int(1, 3), random.int(1, 9)];
  const size = random.pick(1, 4, 5, 8, 11, 19);
  const floats = (...dims) => random.tensor('float32', dims, -0.7, 0.7);
  const maybe = (tensor) => (random.chance() ? tensor : null);
  const names = () => random.pick('Sigmoid', 'Tanh', 'Relu', 'Softsign');
  const each = { RNN: 1, GRU: 2, LSTM: 3 }[opType];
  return {
    opType,
    inputs: [
      floats(steps, batch, depth),
      floats(directions, blocks * size, depth),
      floats(directions, blocks * size, size),
      maybe(floats(directions, 2 * blocks * size)),
      maybe(random.tensor('int32', [batch], 0, steps)),
      maybe(floats(directions, batch, size)),
      ...(opType === 'LSTM'
        ? [maybe(floats(directions, batch, size)), maybe(floats(directions, 3 * size))]
        : []),
    ],
    attributes: {
      direction,
      hidden_size: size,
      activations: random.chance(0.3)
        ? Array.from({ length: each * directions }, names)
        : undefined,
      clip: random.chance(0.3) ? { float: 0.5 } : undefined,
      linear_before_reset: opType === 'GRU' ? random.int(0, 1) : undefined,
      input_forget: opType === 'LSTM' ? random.int(0, 1) : undefined,
    },
    outputs: opType === 'LSTM' ? ['y', 'hidden', 'state'] : ['y', 'hidden'],
  };
}

for (const opType of ['RNN', 'GRU', 'LSTM']) {
  agreesWithOnnxRuntime(opType, (random) => drawLayer(random, opType));
}

agreesWithOnnxRuntime('DynamicQuantizeLSTM', (random) => {
  const layer = drawLayer(random, 'LSTM');
  const [type, low, middle] = random.pick(['int8', -63, 0], ['uint8', 0, 64]);
  for (const i of [1, 2]) {
    const [directions, columns, depth] = layer.inputs[i].dims;
    const dims = random.chance() ? [directions] : [directions, columns];
    layer.inputs[i] = random.tensor(type, [directions, depth, columns], low, low + 126);
    layer.inputs.push(
      random.tensor('float32', dims, 0.005, 0.01),
      random.tensor(type, dims, middle, middle),
    );
  }
  const tolerance = { absolute: 1e-4, ofLargest: 2e-2 };
  return { ...layer, opType: 'DynamicQuantizeLSTM', domain: 'com.microsoft', tolerance };
});

agreesWithOnnxRuntime('DFT', (random) => {
  const dims = random.ints(random.int(2, 3), 1, 5);
  const axis = random.int(0, dims.length - 1);
  dims[axis] = random.pick(random.int(2, 40), 67, 134, 400);
  const [inverse, onesided] = random.ints(2, 0, 1);
  const parts = onesided ? 1 + inverse : random.int(1, 2);
  // ONNX Runtime neither cuts nor pads a one-sided spectrum rightly.
  const length = inverse && onesided ? 2 * dims[axis] - random.int(1, 2) : random.int(2, 80);
  return {
    opType: 'DFT',
    opset: 20,
    inputs: [
      random.tensor(random.pick('float32', 'float64'), [...dims, parts]),
      random.chance(0.3) ? scalar(length) : null,
      scalar(axis),
    ],
    attributes: { inverse, onesided },
    tolerance: { ofLargest: 1e-3 },
  };
});

agreesWithOnnxRuntime('STFT', (random) => {
  const length = random.pick(random.int(2, 40), 67, 400);
  const hasWindow = random.chance();
  return {
    opType: 'STFT',
    inputs: [
      random.tensor('float32', [random.int(1, 2), length + random.int(0, 99), 1]),
      scalar(random.int(1, 30)),
      hasWindow ? random.tensor('float32', [length]) : null,
      hasWindow && random.chance() ? null : scalar(length),
    ],
    attributes: { onesided: random.int(0, 1) },
    tolerance: { ofLargest: 1e-3 },
  };
});

agreesWithOnnxRuntime('windows', (random) => ({
  opType: random.pick('HannWindow', 'HammingWindow', 'BlackmanWindow'),
  inputs: [tensorOf(random.pick('int32', 'int64'), [], [random.int(2, 500)])],
  attributes: { periodic: random.int(0, 1), output_datatype: random.pick(1, 11) },
}));

agreesWithOnnxRuntime('MelWeightMatrix', (random) => {
  const rate = random.pick(8000, 16000, 44100);
  const edges = [random.pick(0, 20, 125.5), rate * random.pick(0.5, 0.475, 0.3)];
  return {
    opType: 'MelWeightMatrix',
    inputs: [
      ...[random.int(1, 128), random.pick(16, 400, 511, 1024), rate].map(scalar),
      ...edges.map((hertz) => tensorOf('float32', [], [hertz])),
    ],
  };
});
