import { readOptions } from '../base/arguments.js';
import type { DType } from '../base/dtypes.js';
import { tensor, type TensorOptions } from '../functions/core/tensor.js';
import type { Tensor } from '../tensor/tensor.js';
import { fileBytes } from './sources.js';

/**
 * Copies raw little-endian bytes into a tensor of a dtype, as NumPy's `frombuffer` reads them. The default
 * is a float32 vector.
 */
export function fromBuffer<D extends DType = 'float32'>(
  bytes: ArrayBufferLike | ArrayBufferView,
  options?: TensorOptions<D>,
): Tensor<D> {
  const { dtype = 'float32', shape } = readOptions(options, ['shape', 'dtype']);
  const { buffer, byteOffset, length } = fileBytes(bytes);
  return tensor(new DataView(buffer, byteOffset, length), { dtype, shape });
}
