import { count, dtypeName, integer, readOptions, refuse } from '../../base/arguments.js';
import { RandomDistribution } from '../../base/constants.generated.js';
import type { DType } from '../../base/dtypes.js';
import {
  asIntegers,
  flattened,
  type IntegersLike,
  type TensorLike,
} from '../../convert/operands.js';
import * as ops from '../../runtime/operators.generated.js';
import { apply } from '../../tensor/apply.js';
import { traced } from '../../tensor/open-trace.js';
import type { Tensor } from '../../tensor/tensor.js';
import { asFloats, axisIn, sizeAlong, sizesOf } from '../core/operands.js';
import { astype, tensor, type DTypeOptions } from '../core/tensor.js';
import { add, floor } from '../elementwise/arithmetic.js';
import { reshape } from '../layout/reshape.js';
import { prod } from '../reduce/reduce.js';

/** The options of every random function. */
export interface SeedOptions {
  /**
   * An integer that decides the numbers, on every platform. In a graph each run draws new ones, and the seed
   * decides their sequence. Default: a new seed each time.
   */
  seed?: number;
}

/** The options of `randomUniform` and `randomInt`. */
export interface UniformOptions<D extends DType = DType> extends SeedOptions, DTypeOptions<D> {
  /** The least value. Default: 0. */
  low?: number;
  /** The values lie below it. Default: 1; `randomInt` must be given it. */
  high?: number;
}

/** The options of {@link randomNormal}. */
export interface NormalOptions<D extends DType = DType> extends SeedOptions, DTypeOptions<D> {
  /** Default: 0. */
  mean?: number;
  /** The standard deviation. Default: 1. */
  std?: number;
}

/** The options of {@link multinomial}. */
export interface MultinomialOptions extends SeedOptions {
  /** How many to draw, with replacement, along a new last axis. Default: one, and no such axis. */
  samples?: number;
}

function seedOf(seed: unknown): number {
  return seed === undefined ? Math.floor(Math.random() * 2 ** 53) : integer('seed', seed);
}

function finite(role: string, value: unknown): number {
  return Number.isFinite(value) ? (value as number) : refuse(role, 'a finite number', value);
}

/** In a graph it is a node even for a known shape, or every run would have the same numbers. */
function draw(shape: unknown, attributes: ops.Random, dtype: unknown, seed: unknown): Tensor {
  const op = ops.Random({ ...attributes, dtype: dtypeName(dtype), seed: seedOf(seed) });
  return apply(op, [traced(flattened(asIntegers('shape', shape)))]);
}

/** Numbers spread evenly from `low` up to `high`, float32 by default. */
export function randomUniform<D extends DType = 'float32'>(
  shape: IntegersLike,
  options?: UniformOptions<D>,
): Tensor<D> {
  const {
    low = 0,
    high = 1,
    dtype = 'float32',
    seed,
  } = readOptions(options, ['low', 'high', 'dtype', 'seed']);
  const scale = finite('high', high) - finite('low', low);
  if (scale < 0) refuse('high', `at least low, ${low}`, high);
  return draw(shape, { distribution: RandomDistribution.Uniform, offset: low, scale }, dtype, seed);
}

/** Numbers from a normal distribution, float32 by default. */
export function randomNormal<D extends DType = 'float32'>(
  shape: IntegersLike,
  options?: NormalOptions<D>,
): Tensor<D> {
  const {
    mean = 0,
    std = 1,
    dtype = 'float32',
    seed,
  } = readOptions(options, ['mean', 'std', 'dtype', 'seed']);
  if (finite('std', std) < 0) refuse('std', 'at least 0', std);
  return draw(
    shape,
    { distribution: RandomDistribution.Normal, offset: finite('mean', mean), scale: std },
    dtype,
    seed,
  );
}

/** Integers from `low` up to but without `high`, each as likely as any other, int32 by default. */
export function randomInt<D extends DType = 'int32'>(
  shape: IntegersLike,
  options: UniformOptions<D>,
): Tensor<D> {
  const {
    low = 0,
    high,
    dtype = 'int32',
    seed,
  } = readOptions(options, ['low', 'high', 'dtype', 'seed']);
  const least = integer('low', low);
  const span = count('high', high, least + 1) - least;
  // Throws unless the dtype holds both ends.
  tensor([least, least + span - 1], { dtype });
  const offsets = floor(randomUniform(shape, { high: span, dtype: 'float64', seed }));
  return astype(add(offsets, least), dtype as D);
}

/** An int32 position along the last axis for each line of logits, drawn with the chances that `softmax` gives. */
export function multinomial(logits: TensorLike, options?: MultinomialOptions): Tensor<'int32'> {
  const { samples, seed } = readOptions(options, ['samples', 'seed']);
  const x = asFloats(logits);
  const draws = samples === undefined ? [] : [count('samples', samples)];
  const batch = sizesOf(x, 0, axisIn(x, -1));
  const rows = reshape(x, [prod(batch), sizeAlong(x, -1)]);
  const op = ops.Multinomial({ samples: draws[0] ?? 1, seed: seedOf(seed) });
  return reshape(apply(op, [traced(rows)]), [batch, ...draws]);
}
