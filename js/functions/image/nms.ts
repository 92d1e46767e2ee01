import { boolean, integer, number, readOptions, refuse } from '../../base/arguments.js';
import { asIntegers, asTensor, type TensorLike } from '../../convert/operands.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';
import type { Tensor } from '../../tensor/tensor.js';

/** The options of {@link nms}. */
export interface NmsOptions {
  /** A box is dropped if its intersection over union with a better one is above this. Default: 0.5. */
  iouThreshold?: number;
  /** Only boxes that score above this count. Default: all but those that score NaN. */
  scoreThreshold?: number;
  /** The most boxes to keep; with batched scores, for each batch and class. Default: no limit. */
  maxOutputBoxes?: number;
  /** Whether boxes are `[x, y, width, height]` about their centres, not two opposite corners. Default: false. */
  centerPointBox?: boolean;
  /** The integer class of each box, `[n]`. A box then suppresses only boxes of its own class. */
  classes?: TensorLike;
}

/**
 * Non-maximum suppression. For boxes `[n, 4]` and scores `[n]` it gives the int32 positions of the boxes
 * to keep, best first and ties by lower position. For ONNX's shapes, `[batch, n, 4]` and
 * `[batch, classes, n]`, each row of the result is a batch, a class and a box.
 */
export function nms(boxes: TensorLike, scores: TensorLike, options?: NmsOptions): Tensor<'int32'> {
  const {
    iouThreshold = 0.5,
    scoreThreshold,
    maxOutputBoxes = Infinity,
    centerPointBox = false,
    classes,
  } = readOptions(options, [
    'iouThreshold',
    'scoreThreshold',
    'maxOutputBoxes',
    'centerPointBox',
    'classes',
  ]);
  const most =
    maxOutputBoxes === Infinity
      ? Number.MAX_SAFE_INTEGER
      : integer('maxOutputBoxes', maxOutputBoxes);
  if (most < 0) refuse('maxOutputBoxes', 'at least 0', most);
  const inputs = [
    asTensor(boxes),
    asTensor(scores),
    asIntegers('maxOutputBoxes', most),
    asTensor(number('iouThreshold', iouThreshold)),
    scoreThreshold === undefined ? undefined : asTensor(number('scoreThreshold', scoreThreshold)),
    classes === undefined ? undefined : asTensor(classes, 'int32'),
  ];
  const op = ops.NonMaxSuppression({
    centerPointBox: boolean('centerPointBox', centerPointBox),
    indexDType: 'int32',
  });
  return apply(op, inputs);
}
