// What the compiler can know of a result's dtype. Where it cannot tell, it has a union, at worst `DType`.

import type { DType } from '../base/dtypes.js';
import type { HalfArray, TypedArray } from '../base/typed-array.js';
import type { Tensor } from '../tensor/tensor.js';

type Float = 'float16' | 'float32' | 'float64';

interface Arrays<Buffer extends ArrayBufferLike> {
  bool: Uint8Array<Buffer>;
  int8: Int8Array<Buffer>;
  int16: Int16Array<Buffer>;
  int32: Int32Array<Buffer>;
  int64: BigInt64Array<Buffer>;
  uint8: Uint8Array<Buffer>;
  uint16: Uint16Array<Buffer>;
  uint32: Uint32Array<Buffer>;
  uint64: BigUint64Array<Buffer>;
  float16: Uint16Array<Buffer> | HalfArray;
  float32: Float32Array<Buffer>;
  float64: Float64Array<Buffer>;
}

type DTypeOfTag<Tag> = Tag extends 'uint8clampedarray'
  ? 'uint8'
  : Tag extends `big${infer D extends DType}array`
    ? D
    : Tag extends `${infer D extends DType}array`
      ? D
      : DType;

type DTypeOfArray<X extends TypedArray> = DTypeOfTag<Lowercase<X[typeof Symbol.toStringTag]>>;

/** Four levels of arrays. A recursive type would be too deep for the compiler to compare. */
type Entry<X> = X extends readonly (infer Inner)[] ? Inner : X;
type Leaf<X> = Entry<Entry<Entry<Entry<X>>>>;

type DTypeOfLeaf<X> =
  X extends Tensor<infer D>
    ? D
    : X extends number
      ? 'float32'
      : X extends bigint
        ? 'int64'
        : X extends boolean
          ? 'bool'
          : X extends TypedArray
            ? DTypeOfArray<X>
            : X extends { type: infer D extends DType }
              ? D
              : X extends { data: infer Data extends TypedArray; width: number }
                ? DTypeOfArray<Data>
                : DType;

/** An empty array tells nothing. */
type Known<D> = [D] extends [never] ? DType : D & DType;

/** The dtype of the tensor that `X` gives. */
export type DTypeOf<X> = Known<DTypeOfLeaf<Leaf<X>>>;

type FloatFor<D> = D extends Float ? D : 'float32';
type Widened<D> = D extends Float ? D : D extends `uint${string}` ? 'uint64' : 'int64';

type Joined<A extends DType, B extends DType> = A extends Float
  ? A | Extract<B, Float>
  : B extends Float | A
    ? B
    : DType;

type BesideNumber<D extends DType, N extends number | bigint> = D extends Float
  ? D
  : D extends 'bool'
    ? DTypeOf<N>
    : `${N}` extends `${bigint}`
      ? D
      : D | 'float32';

type Promotion<X, Y> = Y extends number | bigint
  ? BesideNumber<DTypeOf<X>, Y>
  : X extends number | bigint
    ? BesideNumber<DTypeOf<Y>, X>
    : Joined<DTypeOf<X>, DTypeOf<Y>>;

/** A tensor of the dtype of `X`. */
export type Like<X> = Tensor<DTypeOf<X>>;

/** A tensor of the dtype of `X` if that is a float, else of float32. */
export type Floating<X> = Tensor<FloatFor<DTypeOf<X>>>;

/** A tensor of the dtype of a sum of `X`. */
export type Total<X> = Tensor<Widened<DTypeOf<X>>>;

/** A tensor of the dtype that combines `X` and `Y`. */
export type Promoted<X, Y> = Tensor<Known<Promotion<X, Y>>>;

/** One element of `X`: a bigint for 64-bit integers, a boolean for bool, else a number. */
export type ScalarOf<X> = ScalarFor<DTypeOf<X>>;

type ScalarFor<D> = D extends 'bool' ? boolean : D extends `${string}int64` ? bigint : number;

/** The typed array for the elements of `X`. If it may hold numbers or bigints, `set` takes either. */
export type ArrayOf<X, Buffer extends ArrayBufferLike = ArrayBuffer> = Arrays<Buffer>[DTypeOf<X>] &
  (number | bigint extends ScalarOf<X>
    ? { set(array: ArrayLike<number | bigint>, offset?: number): void }
    : unknown);

/** An element, or arrays of them as deep as the rank. The compiler knows no rank, so it takes any. */
export type Nested<T> = T & Nested<T>[] & T[];
