// One .npy file, alone or in an archive. src/tensor/npy.h has the format.

import type { Source } from '../base/source.js';
import { bytesOf } from '../base/typed-array.js';
import { heapView } from '../convert/from-heap.js';
import { core } from '../runtime/core.js';
import { readList, readNumber, request } from '../runtime/message.js';
import { handleOf, readTensor, type Tensor } from '../tensor/tensor.js';
import { joinBytes } from './bytes.js';
import { readingFiles } from './sources.js';

export function readNpy(file: Source): Tensor {
  return readingFiles(
    () => file,
    () => {
      request(core().fromNpy);
      return readTensor();
    },
  );
}

export function writeNpy(tensor: Tensor): Uint8Array<ArrayBuffer> {
  request(core().npyHeader, handleOf(tensor));
  return joinBytes([Uint8Array.from(readList(readNumber)), bytesOf(heapView(tensor))]);
}
