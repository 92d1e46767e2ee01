import { bytesOf } from '../base/typed-array.js';
import { heapView } from '../convert/from-heap.js';
import { asTensor, type TensorLike } from '../convert/operands.js';
import { core } from '../runtime/core.js';
import { readList, readNumber, request } from '../runtime/message.js';
import { handleOf, readTensor, type Tensor } from '../tensor/tensor.js';
import { explainingFailure } from './lookalikes.js';
import { readingFiles, sourceOfBytes } from './sources.js';

/**
 * Reads the bytes of a NumPy .npy file: versions 1 to 3, in C or Fortran order and either byte order.
 * The result is contiguous.
 */
export function fromNpy(bytes: ArrayBufferLike | ArrayBufferView): Tensor {
  const file = sourceOfBytes(bytes);
  return explainingFailure(file, 'an .npy file', 'value', () =>
    readingFiles(
      () => file,
      () => {
        request(core().fromNpy);
        return readTensor();
      },
    ),
  );
}

/** The bytes of a .npy file, as `numpy.save` writes them for a row-major array. */
export function toNpy(x: TensorLike): Uint8Array<ArrayBuffer> {
  const tensor = asTensor(x);
  request(core().npyHeader, handleOf(tensor));
  const header = readList(readNumber);
  const elements = bytesOf(heapView(tensor));
  const file = new Uint8Array(header.length + elements.length);
  file.set(header);
  file.set(elements, header.length);
  return file;
}
