// The public functions, as they are written. scripts/generate reads this list, and writes
// public.generated.ts: each function under its argument check, and the methods of a tensor. So these
// files export nothing else but types, and each function has a doc comment.
export * from './formats/numpy.js';
export * from './formats/raw.js';
export * from './formats/safetensors.js';
export * from './functions/conv/conv.js';
export * from './functions/core/read.js';
export * from './functions/core/tensor.js';
export * from './functions/elementwise/activations.js';
export * from './functions/elementwise/arithmetic.js';
export * from './functions/elementwise/composed.js';
export * from './functions/elementwise/logic.js';
export * from './functions/elementwise/select.js';
export * from './functions/image/nms.js';
export * from './functions/image/pixels.js';
export * from './functions/image/resize.js';
export * from './functions/image/warp.js';
export * from './functions/indexing/at.js';
export * from './functions/indexing/gather.js';
export * from './functions/layout/arrange.js';
export * from './functions/layout/create.js';
export * from './functions/layout/grids.js';
export * from './functions/layout/reshape.js';
export * from './functions/layout/shift.js';
export * from './functions/matmul/matmul.js';
export * from './functions/norm/normalization.js';
export * from './functions/random/random.js';
export * from './functions/reduce/count.js';
export * from './functions/reduce/reduce.js';
export * from './functions/reduce/statistics.js';
export * from './functions/signal/fourier.js';
export * from './functions/signal/mel.js';
export * from './functions/signal/resample.js';
export * from './functions/sort/ordered.js';
export * from './functions/sort/sort.js';

// The types that their signatures name.
export type { DType, Scalar } from './base/dtypes.js';
export type { TypedArray } from './base/typed-array.js';
export type {
  Axes,
  ForeignTensor,
  ImageLike,
  IntegersLike,
  NestedArray,
  TensorLike,
} from './convert/operands.js';
export type {
  ArrayOf,
  DTypeOf,
  Floating,
  Like,
  Nested,
  Promoted,
  ScalarOf,
  Total,
} from './convert/result-types.js';
export type { Drawable } from './convert/drawables.js';
