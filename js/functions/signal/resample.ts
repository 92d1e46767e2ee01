// Output `m` is the sum of `x[k] * taps[half + m * down - k * up]`. That repeats every `up` outputs and
// `down` inputs, so a run of neighbouring outputs is a product of a sliding window with a small matrix.

import { count } from '../../base/arguments.js';
import { TensorError } from '../../base/errors.js';
import { MAX_RESAMPLING_TERM } from '../../base/limits.js';
import type { TensorLike } from '../../convert/operands.js';
import type { Floating } from '../../convert/result-types.js';
import type { Tensor } from '../../tensor/tensor.js';
import { asFloats, atEndsOfLast, sizeAlong, sizeOver, sizesOf, sliced } from '../core/operands.js';
import { copy, tensor } from '../core/tensor.js';
import { add, multiply } from '../elementwise/arithmetic.js';
import { concat, pad } from '../layout/arrange.js';
import { reshape } from '../layout/reshape.js';
import { slidingWindow } from '../layout/shift.js';
import { matmul } from '../matmul/matmul.js';

/** Of the filter, on each side. With `KAISER_BETA`, they are SciPy's. */
const ZERO_CROSSINGS = 10;
const KAISER_BETA = 5;

/** The outputs of one product. More would multiply mostly zeros. */
const RUN = 32;

const commonDivisor = (a: number, b: number): number => (b ? commonDivisor(b, a % b) : a);

function besselI0(x: number): number {
  let sum = 1;
  for (let k = 1, term = 1; term > 1e-17; k++) sum += term *= (x / (2 * k)) ** 2;
  return sum;
}

/** The taps of a windowed sinc from its centre on, with a gain of `up`. */
function lowPass(up: number, down: number): Float64Array {
  const period = Math.max(up, down);
  const half = ZERO_CROSSINGS * period;
  const taps = new Float64Array(half + 1).map((_, i) => {
    const angle = (Math.PI * i) / period;
    return (
      (i ? Math.sin(angle) / angle : 1) * besselI0(KAISER_BETA * Math.sqrt(1 - (i / half) ** 2))
    );
  });
  const total = 2 * taps.reduce((sum, tap) => sum + tap) - taps[0];
  return taps.map((tap) => (tap * up) / total);
}

/**
 * The last axis of `x` at another sample rate, with no aliasing: `ceil(samples * to / from)` of them. It equals
 * SciPy's `resample_poly`. Integers give float32.
 */
export function resample<X extends TensorLike>(x: X, from: number, to: number): Floating<X> {
  const rates = [count('the new rate', to, 1), count('the old rate', from, 1)];
  const [up, down] = rates.map((rate) => rate / commonDivisor(rates[0], rates[1]));
  if (Math.max(up, down) > MAX_RESAMPLING_TERM) {
    throw new TensorError(
      'memory',
      `the ratio ${up}/${down} has a term past the limit of ${MAX_RESAMPLING_TERM}`,
    );
  }
  const signal = asFloats(x);
  if (up === down) return copy(signal);
  const taps = lowPass(up, down);
  const reach = Math.ceil(taps.length / up);
  // A short period is taken several times over, unless that would make the matrix vast.
  const periods = down > RUN * up ? 1 : Math.ceil(RUN / up);
  const [inputs, outputs] = [periods * down, periods * up];
  const padded = pad(signal, atEndsOfLast(signal, reach, inputs + reach));
  const blocks = slidingWindow(padded, inputs + 2 * reach, { step: inputs });

  const runs: Tensor[] = [];
  for (let first = 0; first < outputs; first += RUN) {
    const columns = Math.min(RUN, outputs - first);
    const start = Math.floor((first * down) / up);
    const stop = Math.ceil(((first + columns) * down) / up) + 2 * reach;
    const matrix = new Float64Array((stop - start) * columns).map((_, i) => {
      const [k, m] = [start + Math.floor(i / columns) - reach, first + (i % columns)];
      return taps[Math.abs(m * down - k * up)] ?? 0;
    });
    const weights = tensor(matrix, { shape: [stop - start, columns], dtype: signal.dtype });
    runs.push(matmul(sliced(blocks, -1, start, stop), weights));
  }
  const flat = reshape(concat(runs, -1), [
    sizesOf(signal, 0, -1),
    multiply(sizeAlong(blocks, -2), outputs),
  ]);
  const length = sizeOver(add(multiply(sizeAlong(signal, -1), up), down - 1), down);
  return copy(sliced(flat, -1, 0, length));
}
