import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as sw from 'stridewise';

await sw.init();

function picture(width, height) {
  const data = Uint8ClampedArray.from({ length: 4 * width * height }, (_, i) =>
    i % 4 === 3 ? 255 : (i * 37) % 256,
  );
  return { data, width, height };
}
const pixel = { data: new Uint8ClampedArray([255, 51, 0, 102]), width: 1, height: 1 };
const rounded = (x) => Array.from(x.toTypedArray(), (value) => Math.round(value * 1e3) / 1e3);
const bytesOf = (...args) => [...sw.toImageData(...args).data];

test('fromImage orders, scales and normalises channels', () => {
  assert.deepEqual(sw.fromImage(picture(5, 2)).shape, [1, 3, 2, 5]);
  assert.deepEqual(
    sw.fromImage(picture(5, 2), { layout: 'NHWC', channels: 'RGBA' }).shape,
    [1, 2, 5, 4],
  );
  assert.deepEqual(rounded(sw.fromImage(pixel)), [1, 0.2, 0]);
  assert.deepEqual(
    rounded(sw.fromImage(pixel, { channels: 'BGR', scale: 1, mean: [1, 2, 3], std: 2 })),
    [-0.5, 24.5, 126],
  );
  assert.deepEqual(rounded(sw.fromImage(pixel, { channels: 'grey' })), [0.416]);
  assert.deepEqual(rounded(sw.fromImage(pixel, { channels: 'alpha' })), [0.4]);
  assert.deepEqual(rounded(sw.fromImage([[51]], { channels: 'RGBA' })), [0.2, 0.2, 0.2, 1]);
});

test('toImageData undoes fromImage', () => {
  const image = picture(37, 9);
  for (const options of [
    {},
    { layout: 'NHWC', channels: 'BGRA' },
    { mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225] },
  ]) {
    assert.deepEqual(sw.toImageData(sw.fromImage(image, options), options), {
      ...image,
      colorSpace: 'srgb',
    });
  }
  assert.deepEqual(sw.toImageData(image).data, image.data);
});

test('toImageData draws grey and masks', () => {
  assert.deepEqual(bytesOf([[NaN, 0.2, 7]]), [0, 0, 0, 255, 51, 51, 51, 255, 255, 255, 255, 255]);
  assert.deepEqual(bytesOf([[true, false]]), [255, 255, 255, 255, 0, 0, 0, 255]);
  assert.deepEqual(bytesOf([[true, false]], { channels: 'alpha' }), [0, 0, 0, 255, 0, 0, 0, 0]);
  assert.deepEqual(bytesOf(pixel, { alpha: [[false]] }), [255, 51, 0, 0]);
  assert.deepEqual(bytesOf(pixel, { alpha: 0.2 }), [255, 51, 0, 51]);
  assert.deepEqual(bytesOf(sw.zeros([0, 5])), []);
});

test('resize finds the height and width, and keeps the dtype', () => {
  const resized = sw.resize(picture(8, 6), [3, 5]);
  assert.deepEqual([resized.dtype, resized.shape], ['uint8', [3, 5, 4]]);
  assert.deepEqual(sw.zeros([21, 8, 8]).resize([3, 5]).shape, [21, 3, 5]);
  assert.deepEqual(sw.zeros([2, 3, 4, 4]).resize([3, 5]).shape, [2, 3, 3, 5]);
  assert.deepEqual(sw.zeros([2, 8, 8, 3]).resize([3, 5], { layout: 'NHWC' }).shape, [2, 3, 5, 3]);
  assert.deepEqual(sw.resize([[0, 4]], [1, 4]).toArray(), [[0, 1, 3, 4]]);
  assert.deepEqual(
    sw.resize([[0, 4]], [1, 3], { coordinateTransformationMode: 'align_corners' }).toArray(),
    [[0, 2, 4]],
  );
  assert.deepEqual(sw.resize([[true, false]], [1, 4], { mode: 'nearest' }).toArray(), [
    [true, true, false, false],
  ]);
  assert.deepEqual(sw.resize([[0, 0, 0, 8]], [1, 1], { antialias: true }).toArray(), [[2.25]]);
});

test('a letterbox centres the image and reports where', () => {
  const { image, ...place } = sw.resize(sw.full([4, 8, 1], 7, { dtype: 'uint8' }), [5, 4], {
    letterbox: true,
    fill: 114,
  });
  assert.deepEqual(place, { scale: 0.5, left: 0, top: 1, width: 4, height: 2 });
  assert.deepEqual(image.shape, [5, 4, 1]);
  assert.deepEqual(image.at(':, 0, 0').toArray(), [114, 7, 7, 114, 114]);
  const tall = sw.resize(sw.ones([1, 3, 900, 1]), [4, 5], { letterbox: true });
  assert.deepEqual(tall.image.at('0, 2, 3').toArray(), [0, 0, 1, 0, 0]);
});

test('nms keeps the best of overlapping boxes', () => {
  const boxes = [
    [0, 0, 10, 10],
    [1, 1, 11, 11],
    [20, 20, 30, 30],
    [0, 0, 10, 5],
  ];
  const scores = [0.8, 0.9, 0.3, 0.5];
  const kept = (options) => sw.nms(boxes, scores, options).toTypedArray();
  assert.deepEqual(kept(), Int32Array.of(1, 3, 2));
  assert.deepEqual(kept({ scoreThreshold: 0.3 }), Int32Array.of(1, 3));
  assert.deepEqual(kept({ maxOutputBoxes: 1 }), Int32Array.of(1));
  assert.deepEqual(kept({ classes: [0, 1, 0, 0] }), Int32Array.of(1, 0, 3, 2));
  const wide = (...classes) => ({ classes: BigInt64Array.from(classes, BigInt) });
  assert.deepEqual(kept(wide(0, -1, 0, 0)), Int32Array.of(1, 0, 3, 2));
  assert.throws(() => kept(wide(0, 2 ** 32, 0, 0)), /the class 4294967296 does not fit int32/);
  assert.deepEqual(kept({ iouThreshold: 0 }), Int32Array.of(1, 2));
  assert.deepEqual(sw.nms([boxes], [[scores]], { iouThreshold: 0 }).toArray(), [
    [0, 0, 1],
    [0, 0, 2],
  ]);
  assert.deepEqual(sw.nms(sw.zeros([0, 4]), []).shape, [0]);
});

test('vision functions trace', () => {
  const g = sw.graph(
    {
      image: { dtype: 'uint8', shape: ['h', 'w', 4] },
      boxes: { dtype: 'float32', shape: [100, 4] },
    },
    ({ image, boxes }) => ({
      full: sw.fromImage(image),
      small: sw.fromImage(sw.resize(image, [8, 6])),
      kept: sw.nms(boxes, boxes.at(':, 0'), { maxOutputBoxes: 10 }),
    }),
  );
  assert.deepEqual(g.outputs, {
    full: { dtype: 'float32', shape: [1, 3, 'h', 'w'] },
    small: { dtype: 'float32', shape: [1, 3, 8, 6] },
    kept: { dtype: 'int32', shape: [{ min: 0, max: 10 }] },
  });
});

test('bad arguments are named', () => {
  for (const [action, code, message] of [
    [() => sw.fromImage(sw.zeros([2, 2, 3])), 'dtype', /the image must be uint8/],
    [
      () => sw.fromImage(sw.zeros([3, 8, 8], { dtype: 'uint8' })),
      'shape',
      /1 to 4 channels.*\[3, 8, 8\]/,
    ],
    [() => sw.fromImage(pixel, { mean: [1, 2] }), 'value', /mean must be one number, or 3 of them/],
    [() => sw.fromImage(pixel, { std: 0 }), 'value', /std must be other than 0/],
    [() => sw.fromImage(pixel, { channels: 'toString' }), 'value', /channels must be one of RGB/],
    [
      () => sw.toImageData(sw.zeros([2, 3, 8, 8])),
      'shape',
      /a batch of one, not shape \[2, 3, 8, 8\]/,
    ],
    [
      () => sw.toImageData(sw.zeros([21, 8, 9])),
      'shape',
      /9 by 8 image with 21 channels is not RGB/,
    ],
    [() => sw.toImageData(pixel, { alpha: [1, 1] }), 'shape', /does not broadcast/],
    [() => sw.resize(pixel, [1, 2, 3]), 'shape', /must have 2 entries, not 3/],
    [() => sw.resize(pixel, [65536, 65536]), 'memory', /bytes/],
    [() => sw.resize([1, 2], [2, 2]), 'shape', /axis -2/],
    [() => sw.resize([[true]], [2, 2]), 'dtype', /nearest/],
    [() => sw.resize(pixel, [0, 2], { letterbox: true }), 'shape', /above 0/],
    [() => sw.nms([[0, 0, 1]], [1]), 'shape', /must be \[n, 4\] and \[n\]/],
    [() => sw.nms([[0, 0, 1, 1]], [1], { iouThreshold: 50 }), 'value', /from 0 to 1, not 50/],
  ]) {
    assert.throws(action, { name: 'TensorError', code, message });
  }
});

test('a batch that reads only with its channels last is taken so, or needs a layout', () => {
  const pixels = sw.zeros([1, 30, 30, 3], { dtype: 'uint8' });
  assert.deepEqual(pixels.resize([4, 4]).shape, [1, 4, 4, 3]);
  const floats = pixels.astype('float32');
  assert.throws(() => floats.resize([4, 4]), { code: 'shape', message: /layout/ });
  assert.deepEqual(floats.resize([4, 4], { layout: 'NCHW' }).shape, [1, 30, 4, 4]);
  assert.equal(floats.toImageData().width, 30);
});

test('statistics of levels from 0 to 255 need their scale', () => {
  for (const options of [{ mean: 127, std: 128 }, { mean: [0, 0, 104] }, { std: 255 }]) {
    assert.throws(() => sw.fromImage(pixel, options), { code: 'value', message: /scale: 1/ });
  }
  assert.throws(() => sw.toImageData([[0]], { mean: 127, std: 128 }), /scale: 1/);
  assert.deepEqual(rounded(sw.fromImage(pixel, { scale: 1 / 127.5, mean: 1 })), [1, -0.6, -1]);
});

test('a letterbox may lie at the top left', () => {
  const { image, left, top } = sw.resize([[7], [7]], [2, 3], { letterbox: 'top-left' });
  assert.deepEqual([image.toArray().flat(), left, top], [[7, 0, 0, 7, 0, 0], 0, 0]);
});
