import * as sw from 'stridewise';

/**
 * Rows of `[left, top, right, bottom, score, class]`, best first.
 * @param {Float32Array} output YOLO's `[1, 4 + classes, anchors]`, such as `[1, 84, 8400]`
 */
export function detect(output, { classes = 80, minScore = 0.25, iouThreshold = 0.45 } = {}) {
  return sw.scope(() => {
    const anchors = sw.reshape(output, [4 + classes, -1]);
    const best = anchors.at('4:').max({ axis: 0 });
    const likely = best.greater(minScore);
    const [centres, sizes, classScores] = anchors.at(':', likely).split([2, 4]);
    const half = sizes.divide(2);
    const boxes = sw.concat([centres.subtract(half), centres.add(half)]).transpose();
    const [scores, labels] = [best.at(likely), classScores.argmax({ axis: 0 })];
    const kept = sw.nms(boxes, scores, { iouThreshold, classes: labels });
    const rows = sw.concat([boxes, sw.stack([scores, labels], { axis: 1 })], { axis: 1 });
    return rows.at(kept).toTypedArray();
  });
}
