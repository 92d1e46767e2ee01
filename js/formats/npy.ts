/* eslint-disable prefer-rest-params -- see surplus.ts */
import { refuse } from '../base/arguments.js';
import { heapView } from '../convert/from-heap.js';
import { asTensor, type TensorLike } from '../convert/operands.js';
import { bytesOf } from '../base/typed-array.js';
import { asBytes, readingFiles, sourceOfChunks } from './sources.js';
import { core } from '../runtime/core.js';
import { call } from '../runtime/lifetime.js';
import { readList, readNumber, request } from '../runtime/message.js';
import { refuseSurplus } from '../runtime/surplus.js';
import { handleOf, readTensor, type Tensor } from '../tensor/tensor.js';

/**
 * Reads the bytes of a NumPy .npy file: versions 1 to 3, in C or Fortran order and either byte order.
 * The result is contiguous.
 */
export function fromNpy(bytes: ArrayBufferLike | ArrayBufferView): Tensor {
  return call('fromNpy', () => {
    refuseSurplus(arguments, 1);
    const file = asBytes(bytes) ?? refuse('the file', 'an ArrayBuffer or a typed array', bytes);
    return readingFiles(
      () => sourceOfChunks([file]),
      () => {
        request(core().fromNpy);
        return readTensor();
      },
    );
  });
}

/** The bytes of a .npy file, as `numpy.save` writes them for a row-major array. */
export function toNpy(x: TensorLike): Uint8Array<ArrayBuffer> {
  return call('toNpy', () => {
    refuseSurplus(arguments, 1);
    const tensor = asTensor(x);
    request(core().npyHeader, handleOf(tensor));
    const header = readList(readNumber);
    const elements = bytesOf(heapView(tensor));
    const file = new Uint8Array(header.length + elements.length);
    file.set(header);
    file.set(elements, header.length);
    return file;
  });
}
