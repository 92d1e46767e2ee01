// Where the specification is silent, or ONNX Runtime departs from it.
import { tensorOf } from '../support/onnx/random.js';
import { agreesWithOnnxRuntime } from './trials.js';

const ints = (...values) => tensorOf('int64', [values.length], values);
const autoPad = (random) => random.pick('NOTSET', 'NOTSET', 'VALID', 'SAME_UPPER', 'SAME_LOWER');

agreesWithOnnxRuntime('pools', (random) => {
  const opType = random.pick('MaxPool', 'AveragePool');
  const opset = random.pick(11, 21);
  const rank = random.int(1, 2);
  const kernel_shape = random.ints(rank, 1, 4);
  const auto_pad = autoPad(random);
  const dilates = (opType === 'MaxPool' || opset > 19) && random.chance(0.3);
  const pads = [...kernel_shape, ...kernel_shape].map((size) => random.int(0, size - 1));
  return {
    opType,
    opset,
    // A dilated window must not miss the image.
    inputs: [random.tensor('float32', [1, 2, ...random.ints(rank, dilates ? 4 : 1, 9)])],
    attributes: {
      kernel_shape,
      auto_pad,
      strides: random.ints(rank, 1, 4),
      pads: auto_pad === 'NOTSET' ? pads : undefined,
      dilations: dilates ? random.ints(rank, 1, 2) : undefined,
      ceil_mode: random.int(0, 1),
      count_include_pad: opType === 'AveragePool' ? random.int(0, 1) : undefined,
    },
  };
});

agreesWithOnnxRuntime('convolutions with computed padding', (random) => {
  const opType = random.pick('Conv', 'ConvTranspose');
  const rank = random.int(1, 2);
  const sizes = random.ints(rank, 1, 9);
  const strides = random.ints(rank, 1, 5);
  const kernel = random.ints(rank, 1, 4);
  const attributes = { strides, auto_pad: autoPad(random) };
  if (opType === 'ConvTranspose' && random.chance()) {
    const spatial = sizes.map((size, i) => (size - 1) * strides[i] + random.int(1, kernel[i]));
    attributes.output_shape = random.chance() ? spatial : [1, 2, ...spatial];
  }
  const inputs = [
    [1, 2, ...sizes],
    [2, 2, ...kernel],
  ].map((dims) => random.tensor('float32', dims));
  return { opType, inputs, attributes };
});

agreesWithOnnxRuntime('Resize by a scale', (random) => {
  const mode = random.pick('nearest', 'linear', 'cubic');
  const scale = () => random.pick(1, 1 / 3, 0.5, 0.6, 2 / 3, 1.1, 1.5, 2, 3);
  const type = mode === 'cubic' ? 'float32' : random.pick('float32', 'float32', 'uint8', 'int32');
  const crops = mode !== 'nearest' && random.chance(0.2);
  return {
    opType: 'Resize',
    inputs: [
      random.tensor(type, [1, 1, ...random.ints(2, 3, 12)], 0, 200),
      crops ? tensorOf('float32', [8], [0, 0, 0.1, 0.2, 1, 1, 0.9, 0.7]) : null,
      tensorOf('float32', [4], [1, 1, scale(), scale()]),
    ],
    attributes: {
      mode,
      nearest_mode: random.pick('round_prefer_floor', 'round_prefer_ceil', 'floor', 'ceil'),
      coordinate_transformation_mode: crops
        ? 'tf_crop_and_resize'
        : random.pick('half_pixel', 'pytorch_half_pixel', 'align_corners', 'asymmetric'),
    },
    // Its own sums of integers may fall just short of a whole number.
    tolerance: type === 'float32' ? undefined : { steps: mode === 'linear' ? 1 : 0 },
  };
});

agreesWithOnnxRuntime('Slice', (random) => {
  const bound = () =>
    random.pick(random.int(-7, 7), random.int(-7, 7), 2 ** 31 - 1, 2n ** 63n - 1n, -(2n ** 63n));
  const lists = [bound(), bound(), 0, random.pick(-2, -1, 1, 3)].map((entry) => ints(entry));
  return { opType: 'Slice', inputs: [random.tensor('float32', [random.int(1, 5)]), ...lists] };
});

agreesWithOnnxRuntime('Concat with empty operands', (random) => {
  const part = () =>
    random.tensor('float32', random.chance() ? [random.int(1, 3), 0] : [2, random.int(1, 3)]);
  return { opType: 'Concat', inputs: [part(), part(), part()], attributes: { axis: 1 } };
});
