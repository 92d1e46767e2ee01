import * as sw from 'stridewise';

const IMAGENET = { mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225] };

/**
 * The model's input, `[1, 3, size, size]`.
 * @param {sw.ImageLike} image an `ImageData`
 * @param {number} size
 */
export function toInput(image, size) {
  return sw.scope(() => sw.resize(image, [size, size]).fromImage(IMAGENET).toTypedArray());
}

/**
 * The image, opaque where `label` is the best class and clear elsewhere.
 * @param {sw.ImageLike} image
 * @param {Float32Array} scores the model's `[1, classes, size, size]`
 * @param {{ size: number, label: number }} options
 */
export function cutOut(image, scores, { size, label }) {
  return sw.scope(() => {
    const mask = sw.reshape(scores, [-1, size, size]).argmax({ axis: 0 }).equal(label);
    const alpha = mask.resize([image.height, image.width], { mode: 'nearest' });
    return sw.toImageData(image, { alpha });
  });
}
