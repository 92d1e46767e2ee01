import type * as sw from 'stridewise';

/** Fills `out` with the elements of the result, in plain JavaScript. */
export type Loop = (out: Uint8Array) => void;

/** One operator with its inputs ready. Its tensors belong to the scope in which it was made. */
export interface Experiment {
  /** The code that made the inputs from `image`. It is not timed. */
  given: string[];
  /** The code of `run`. */
  line: string;
  run(): sw.Tensor;
  /** Gives the result the axes of a picture, where its shape alone would mislead. */
  arrange?(result: sw.Tensor): sw.Tensor;
  /** Copies the same inputs into typed arrays. It is not timed, but the loop that it gives is. */
  prepareLoop(): Loop;
}

export const bytesOf = (x: sw.Tensor): Uint8Array => x.toTypedArray() as Uint8Array;
