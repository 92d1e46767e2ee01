// Operators that read or write images at computed positions.
import { tensorOf } from '../support/onnx/random.js';
import { agreesWithOnnxRuntime } from './trials.js';

const ints = (...values) => tensorOf('int64', [values.length], values);
const real = (random, ...dims) => random.tensor('float32', dims);
const volume = (sizes) => sizes.reduce((product, size) => product * size, 1);

/** A window that fits an image, and the number of its positions along each axis. */
function drawWindow(random, rank, mostDilation = 2) {
  const [kernel, strides, dilations] = [3, 3, mostDilation].map((most) =>
    random.ints(rank, 1, most),
  );
  const pads = [...kernel, ...kernel].map((size) => random.int(0, size - 1));
  const spans = kernel.map((size, i) => (size - 1) * dilations[i] + 1);
  const image = spans.map((span) => span + random.int(0, 4));
  const positions = image.map(
    (size, i) => Math.floor((size + pads[i] + pads[rank + i] - spans[i]) / strides[i]) + 1,
  );
  return { kernel, image, positions, attributes: { strides, dilations, pads } };
}

agreesWithOnnxRuntime('GridSample', (random) => {
  const rank = random.pick(2, 2, 3);
  return {
    opType: 'GridSample',
    inputs: [
      real(random, 2, random.pick(1, 3, 8, 21), ...random.ints(rank, 1, 6)),
      random.tensor('float32', [2, ...random.ints(rank, 1, 4), rank], -3, 3),
    ],
    attributes: {
      mode: random.pick('linear', 'nearest', 'cubic'),
      padding_mode: random.pick('zeros', 'border', 'reflection'),
      align_corners: random.int(0, 1),
    },
  };
});

agreesWithOnnxRuntime('AffineGrid', (random) => {
  const rank = random.int(2, 3);
  const inputs = [real(random, 2, rank, rank + 1), ints(2, 3, ...random.ints(rank, 1, 5))];
  return { opType: 'AffineGrid', inputs, attributes: { align_corners: random.int(0, 1) } };
});

agreesWithOnnxRuntime('RoiAlign', (random) => {
  const opset = random.pick(10, 16);
  const count = random.int(0, 4);
  return {
    opType: 'RoiAlign',
    opset,
    inputs: [
      real(random, 2, random.pick(1, 5, 17), ...random.ints(2, 1, 9)),
      random.tensor('float32', [count, 4], -6, 20),
      random.tensor('int64', [count], 0, 1),
    ],
    attributes: {
      mode: random.pick('avg', 'max'),
      output_height: random.int(1, 3),
      output_width: random.int(1, 3),
      sampling_ratio: random.int(0, 2),
      spatial_scale: { float: random.pick(1, 0.5) },
      coordinate_transformation_mode:
        opset > 10 ? random.pick('half_pixel', 'output_half_pixel') : undefined,
    },
  };
});

agreesWithOnnxRuntime('MaxRoiPool', (random) => {
  const regions = random.tensor('float32', [3, 5], -3, 12);
  for (const row of [0, 1, 2]) regions.data[5 * row] = random.int(0, 1);
  return {
    opType: 'MaxRoiPool',
    inputs: [real(random, 2, 5, ...random.ints(2, 1, 9)), regions],
    attributes: {
      pooled_shape: random.ints(2, 1, 4),
      spatial_scale: { float: random.pick(1, 0.5) },
    },
  };
});

agreesWithOnnxRuntime('Col2Im', (random) => {
  const rank = random.int(1, 3);
  // With dilations on any other number of axes, ONNX Runtime reads past each channel's columns.
  const { kernel, image, positions, attributes } = drawWindow(random, rank, rank === 2 ? 2 : 1);
  const columns = real(random, 2, 2 * volume(kernel), volume(positions));
  return { opType: 'Col2Im', inputs: [columns, ints(...image), ints(...kernel)], attributes };
});

agreesWithOnnxRuntime('DeformConv', (random) => {
  const { kernel, image, positions, attributes } = drawWindow(random, 2);
  const [group, offset_group] = random.ints(2, 1, 2);
  const taps = offset_group * volume(kernel);
  return {
    opType: 'DeformConv',
    inputs: [
      real(random, 2, 4, ...image),
      real(random, 6, 4 / group, ...kernel),
      real(random, 2, 2 * taps, ...positions),
      random.pick(null, real(random, 6)),
      random.pick(null, real(random, 2, taps, ...positions)),
    ],
    attributes: { ...attributes, group, offset_group },
  };
});

agreesWithOnnxRuntime('LpPool', (random) => {
  const { kernel, image, attributes } = drawWindow(random, random.int(1, 3));
  return {
    opType: 'LpPool',
    inputs: [real(random, 1, 2, ...image)],
    attributes: {
      ...attributes,
      kernel_shape: kernel,
      p: random.int(1, 3),
      ceil_mode: random.int(0, 1),
    },
  };
});

agreesWithOnnxRuntime('MaxUnpool and Upsample', (random) => {
  const x = real(random, 1, 2, 2, 3);
  const shape = random.pick(null, ints(1, 2, 5, 7));
  const scales = tensorOf('float32', [4], [1, 1, random.pick(1, 1.5, 2), random.pick(2, 2.5, 3)]);
  return random.pick(
    {
      opType: 'MaxUnpool',
      inputs: [x, random.tensor('int64', x.dims, 0, 47), shape],
      attributes: { kernel_shape: [2, 2], strides: [2, 2] },
    },
    {
      opType: 'Upsample',
      opset: 9,
      inputs: [x, scales],
      attributes: { mode: random.pick('nearest', 'linear') },
    },
  );
});
