import {
  checkDims,
  dataOf,
  impliedType,
  sizeOf,
  type Data,
  type DataTypeMap as DataByType,
  type Elements,
} from './elements.js';
import type { HeldOutput } from './held-output.js';
import {
  fromImage,
  toDataURL,
  toImageData,
  type ImageSource,
  type Pixels,
  type TensorFromImageOptions,
  type TensorToImageOptions,
} from './image.js';

// eslint-disable-next-line @typescript-eslint/no-namespace -- onnxruntime-web's names for its types
export declare namespace Tensor {
  type DataTypeMap = DataByType;
  type Type = keyof DataTypeMap;
  type DataType = DataTypeMap[Type];
  type ElementTypeMap = { [T in Type]: T extends 'bool' ? boolean : DataTypeMap[T][number] };
  type ElementType = ElementTypeMap[Type];
  type CpuPinnedDataTypes = Exclude<Type, 'string'>;
  /** A tensor here is only ever at 'cpu', or at 'none' once disposed. */
  type DataLocation = 'none' | 'cpu' | 'cpu-pinned' | 'texture' | 'gpu-buffer' | 'ml-tensor';
}

/** A tensor whose type is known. */
export interface TypedTensor<T extends Tensor.Type> {
  readonly type: T;
  readonly dims: readonly number[];
  readonly size: number;
  /** The elements, in row-major order. */
  readonly data: Tensor.DataTypeMap[T];
  readonly location: Tensor.DataLocation;
  getData(releaseData?: boolean): Promise<Tensor.DataTypeMap[T]>;
  /** A tensor with the same `data`. */
  reshape(dims: readonly number[]): TypedTensor<T>;
  /** Lets go of the elements now. It is never required. */
  dispose(): void;
  toImageData(options?: TensorToImageOptions): Pixels;
  toDataURL(options?: TensorToImageOptions): string;
}

export type Tensor = TypedTensor<Tensor.Type>;
export type OnnxValue = Tensor;
export type OnnxValueDataLocation = Tensor.DataLocation;

type Dims = readonly number[];

/** What a tensor of type T is made from, besides its own kind of array. */
type OtherData<T extends Tensor.Type> =
  | readonly Tensor.ElementTypeMap[T][]
  | (T extends 'string' ? never : readonly number[])
  | (T extends 'uint8' ? Uint8ClampedArray : never);

type ImplyingType = Exclude<Tensor.Type, 'float16' | 'bool' | 'int4' | 'uint4' | 'string'>;
type ImpliedBy<D> = { [T in ImplyingType]: D extends Tensor.DataTypeMap[T] ? T : never };

export interface TensorConstructor {
  new <T extends Tensor.Type>(
    type: T,
    data: Tensor.DataTypeMap[T] | OtherData<T>,
    dims?: Dims,
  ): TypedTensor<T>;
  new <D extends Tensor.DataTypeMap[ImplyingType]>(
    data: D,
    dims?: Dims,
  ): TypedTensor<ImpliedBy<D>[ImplyingType]>;
  new (data: Uint8ClampedArray, dims?: Dims): TypedTensor<'uint8'>;
  new (data: readonly string[], dims?: Dims): TypedTensor<'string'>;
  new (data: readonly boolean[], dims?: Dims): TypedTensor<'bool'>;
  new (type: Tensor.Type, data: Tensor.DataType | OtherData<Tensor.Type>, dims?: Dims): Tensor;
  new (data: Tensor.DataType, dims?: Dims): Tensor;
  readonly prototype: Tensor;
  /** An image's pixels as float32, by default in [0, 1] and of dims [1, 3, height, width]. */
  fromImage(image: ImageSource, options?: TensorFromImageOptions): Promise<TypedTensor<'float32'>>;
  fromPinnedBuffer<T extends Tensor.CpuPinnedDataTypes>(
    type: T,
    data: Tensor.DataTypeMap[T],
    dims?: Dims,
  ): TypedTensor<T>;
}

const HELD = Symbol('held');

/**
 * The fields are onnxruntime-web's, and none is private: apps read and write `cpuData`, post
 * tensors to other threads, and wrap them in proxies.
 */
const CpuTensor = class Tensor {
  declare cpuData: Data | undefined;
  declare dataLocation: 'cpu' | 'none';
  declare type: Elements['type'];
  declare dims: Dims;
  declare size: number;
  declare [HELD]?: HeldOutput;

  constructor(...given: unknown[]) {
    if (typeof given[0] !== 'string') given.unshift(impliedType(given[0]));
    const type = given[0] as Elements['type'];
    const data = dataOf(type, given[1]);
    const dims = given[2] === undefined ? [data.length] : (given[2] as Dims);
    checkDims({ type, data, dims });
    this.cpuData = data;
    describe(this, type, dims);
  }

  static async fromImage(image: ImageSource, options?: TensorFromImageOptions): Promise<Tensor> {
    const { type, data, dims } = await fromImage(image, options);
    return new Tensor(type, data, dims);
  }

  static fromPinnedBuffer(type: string, data: Data, dims?: Dims): Tensor {
    return new Tensor(type, data, dims);
  }

  get data(): Data {
    const { cpuData } = this;
    if (!cpuData) throw new Error('the tensor was disposed');
    return cpuData;
  }

  get location(): 'cpu' | 'none' {
    return this.dataLocation;
  }

  async getData(): Promise<Data> {
    return this.data;
  }

  reshape(dims: Dims): Tensor {
    return new Tensor(this.type, this.data, dims);
  }

  dispose(): void {
    this.cpuData = undefined;
    this.dataLocation = 'none';
  }

  toImageData(options?: TensorToImageOptions): Pixels {
    return toImageData(this, options);
  }

  toDataURL(options?: TensorToImageOptions): string {
    return toDataURL(this, options);
  }

  /** Node would print a getter in place of elements that have not been read. */
  [Symbol.for('nodejs.util.inspect.custom')](): this {
    if (this[HELD]) settle(this, this.cpuData);
    return this;
  }
};
type CpuTensor = InstanceType<typeof CpuTensor>;

export const Tensor = CpuTensor as unknown as TensorConstructor;

function describe(tensor: CpuTensor, type: Elements['type'], dims: Dims): void {
  tensor.dataLocation = 'cpu';
  tensor.type = type;
  tensor.dims = dims;
  tensor.size = sizeOf(dims);
}

/** Makes an output an ordinary tensor, unless it is frozen. */
function settle(tensor: CpuTensor, value: Data | undefined): void {
  if (!Reflect.defineProperty(tensor, 'cpuData', { value, writable: true })) return;
  tensor[HELD]?.drop();
  delete tensor[HELD];
}

const READ_ON_DEMAND = {
  configurable: true,
  enumerable: true,
  get(this: CpuTensor): Data | undefined {
    return this[HELD]?.read();
  },
  set(this: CpuTensor, data: Data | undefined): void {
    settle(this, data);
  },
};

/** @internal A tensor whose elements leave the heap only when they are read. */
export function tensorOfHeld(held: HeldOutput): Tensor {
  const tensor = Object.create(CpuTensor.prototype) as CpuTensor;
  Object.defineProperty(tensor, 'cpuData', READ_ON_DEMAND);
  Object.defineProperty(tensor, HELD, { value: held, configurable: true });
  describe(tensor, held.type, [...held.shape]);
  return tensor;
}

/** @internal */
export const heldOf = (tensor: object): HeldOutput | undefined => (tensor as CpuTensor)[HELD];
