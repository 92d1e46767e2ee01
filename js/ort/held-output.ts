// Outputs stay on the heap, so that one that is fed back, such as a key-value cache, is never
// copied. Apps do not dispose of tensors, and finalizers do not run inside a loop of awaits, so
// each session keeps only what its latest run used, and moves the rest to JavaScript's memory.

import type { Tensor as HeapTensor } from '../index.js';
import { bytesOf, classOf, sameDims, sizeOf, type NumericData, type Type } from './elements.js';

type Shape = readonly number[];

/** The most that one session keeps on the heap between runs. */
const BUDGET_BYTES = 2 ** 29;

/** The elements at the indices below `corner`, of an array of `shape` that is larger on one axis. */
function copyCorner(type: Type, data: NumericData, shape: Shape, corner: Shape): NumericData {
  const copy = new (classOf(type))(sizeOf(corner));
  const grown = corner.findIndex((size, axis) => size !== shape[axis]);
  const [run, stride] = [corner, shape].map(
    (sizes) => sizeOf(sizes.slice(Math.max(grown, 0))) * copy.BYTES_PER_ELEMENT,
  );
  const [source, target] = [bytesOf(data), bytesOf(copy)];
  for (let from = 0, to = 0; to < target.length; from += stride, to += run) {
    target.set(source.subarray(from, from + run), to);
  }
  return copy;
}

/**
 * The elements of an output, on the heap or moved off it. When a cache grows in place, its earlier
 * outputs are corners of the latest, so all of them share one store and it is moved only once.
 */
export class Store {
  tensor: HeapTensor | undefined;
  moved: NumericData | undefined;
  /** The outputs that may still be read from it. */
  readers = 0;
  holder: Holder | undefined;
  readonly type: Type;
  shape: Shape;

  /** The name of the output that it was made for. */
  readonly output: string;

  constructor(output: string, tensor: HeapTensor) {
    this.output = output;
    this.tensor = tensor;
    this.type = tensor.dtype;
    this.shape = tensor.shape;
    // Vue then leaves it unwrapped.
    Object.seal(this);
  }

  get bytes(): number {
    return sizeOf(this.shape) * classOf(this.type).BYTES_PER_ELEMENT;
  }

  /** Takes a tensor that starts with the present one, in its place. */
  grow(tensor: HeapTensor): void {
    this.tensor?.dispose();
    this.tensor = tensor;
    this.shape = tensor.shape;
  }

  moveOffHeap(): void {
    this.moved ??= this.tensor?.toTypedArray() as NumericData;
    this.free();
  }

  free(): void {
    this.tensor?.dispose();
    this.tensor = undefined;
    this.holder?.stores.delete(this);
    this.holder = undefined;
  }
}

/** One output's claim on a store. */
export class HeldOutput {
  readonly type: Type;
  readonly shape: Shape;
  private store: Store | undefined;
  private data: NumericData | undefined;

  constructor(store: Store) {
    this.store = store;
    this.type = store.type;
    this.shape = store.shape;
    store.readers++;
    Object.seal(this);
  }

  /** Its store, while that is on the heap and holds exactly this output. */
  get onHeap(): Store | undefined {
    const { store } = this;
    return store?.tensor && sameDims(store.shape, this.shape) ? store : undefined;
  }

  /** The array is the app's to change, so from now on it is the only copy that counts. */
  read(): NumericData | undefined {
    const { store, type, shape } = this;
    if (!store) return this.data;
    const isWhole = sameDims(store.shape, shape);
    if (store.moved) {
      const isLast = isWhole && store.readers === 1;
      this.data = isLast ? store.moved : copyCorner(type, store.moved, store.shape, shape);
    } else if (isWhole) {
      this.data = store.tensor?.toTypedArray() as NumericData;
    } else {
      const corner = store.tensor?.at(shape.map((size) => `:${size}`).join());
      try {
        this.data = corner?.toTypedArray() as NumericData;
      } finally {
        corner?.dispose();
      }
    }
    this.drop();
    return this.data;
  }

  drop(): void {
    if (this.store && --this.store.readers === 0) this.store.free();
    this.store = undefined;
  }
}

/** What one session keeps on the heap. */
export class Holder {
  readonly stores = new Set<Store>();

  /** Keeps a store, which may have been another session's. */
  hold(store: Store): void {
    store.holder?.stores.delete(store);
    store.holder = this;
    this.stores.add(store);
  }

  keepOnly(wanted: ReadonlySet<Store> = new Set()): void {
    for (const store of this.stores) if (!wanted.has(store)) store.moveOffHeap();
  }

  /** Moves the oldest off the heap until the rest fit. */
  keepToBudget(): void {
    let excess = -BUDGET_BYTES;
    for (const store of this.stores) excess += store.bytes;
    for (const store of this.stores) {
      if (excess <= 0) return;
      excess -= store.bytes;
      store.moveOffHeap();
    }
  }
}
