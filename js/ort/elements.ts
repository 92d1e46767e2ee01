// What `new Tensor` accepts as elements and as dims.

const HalfArray = Reflect.get(globalThis, 'Float16Array') as never as
  Uint16ArrayConstructor | undefined;

export interface DataTypeMap {
  float32: Float32Array;
  float64: Float64Array;
  /** A `Float16Array` where the engine has one, else bits. */
  float16: Uint16Array;
  int8: Int8Array;
  int16: Int16Array;
  int32: Int32Array;
  int64: BigInt64Array;
  uint8: Uint8Array;
  uint16: Uint16Array;
  uint32: Uint32Array;
  uint64: BigUint64Array;
  bool: Uint8Array;
  /** Two to a byte. */
  uint4: Uint8Array;
  /** Two to a byte. */
  int4: Int8Array;
  string: string[];
}

export type Type = keyof DataTypeMap;
export type Data = DataTypeMap[Type];
export type NumericData = Exclude<Data, string[]>;

/** A tensor as plain data. */
export interface Elements {
  readonly type: Type;
  readonly data: Data;
  readonly dims: readonly number[];
}

interface ArrayClass {
  new (length: number): NumericData;
  from(values: ArrayLike<never>): NumericData;
  readonly BYTES_PER_ELEMENT: number;
}

/** The first type with a class is the one that the class implies. */
const CLASSES = new Map<unknown, ArrayClass>([
  ['float32', Float32Array],
  ['float64', Float64Array],
  ['int8', Int8Array],
  ['int16', Int16Array],
  ['int32', Int32Array],
  ['int64', BigInt64Array],
  ['uint8', Uint8Array],
  ['uint16', Uint16Array],
  ['uint32', Uint32Array],
  ['uint64', BigUint64Array],
  ['float16', HalfArray ?? Uint16Array],
  ['bool', Uint8Array],
  ['uint4', Uint8Array],
  ['int4', Uint8Array],
]);

/** The kind of a value from any realm, such as 'Float32Array'. */
export const kindOf = (value: unknown): string =>
  Object.prototype.toString.call(value).slice(8, -1);

const isPacked = (type: unknown): boolean => type === 'int4' || type === 'uint4';

export function classOf(type: unknown): ArrayClass {
  const Class = CLASSES.get(type);
  if (!Class) throw new TypeError(`Tensor: there is no type '${String(type)}'`);
  return Class;
}

/** The type of a tensor that is made from `data` alone. */
export function impliedType(data: unknown): Type {
  const kind = kindOf(data);
  if (kind === 'Uint8ClampedArray') return 'uint8';
  if (Array.isArray(data) && typeof data[0] === 'string') return 'string';
  if (Array.isArray(data) && typeof data[0] === 'boolean') return 'bool';
  for (const [type, { name }] of CLASSES) if (name === kind) return type as Type;
  throw new TypeError(`Tensor: give a type, since this ${kind} does not imply one`);
}

function fromList(type: Type, list: unknown[]): Data {
  if (type === 'string') return list as string[];
  const Class = classOf(type);
  if (isPacked(type) || (type === 'float16' && !HalfArray)) {
    throw new TypeError(`Tensor: ${type} data must be bits in a ${Class.name}, not a plain array`);
  }
  return Class.from((type.endsWith('int64') ? list.map(BigInt as never) : list) as never[]);
}

/** A typed array of the right class is used as it is, so that the caller can go on filling it. */
export function dataOf(type: Type, data: unknown): Data {
  if (Array.isArray(data)) return fromList(type, data);
  const [kind, wanted] = [kindOf(data), type === 'string' ? 'Array' : classOf(type).name];
  if (kind === wanted) return data as Data;
  if (type === 'uint8' && kind === 'Uint8ClampedArray') return new Uint8Array(data as Uint8Array);
  if (type === 'float16' && kind === 'Uint16Array' && HalfArray) {
    const { buffer, byteOffset, length } = data as Uint16Array;
    return new HalfArray(buffer, byteOffset, length);
  }
  throw new TypeError(`Tensor: ${type} data must be of class ${wanted}, not ${kind}`);
}

export const sizeOf = (dims: readonly number[]): number =>
  dims.reduce((product, size) => product * size, 1);

export const sameDims = (a: readonly number[], b: readonly number[]): boolean =>
  a.length === b.length && a.every((size, axis) => size === b[axis]);

export function checkDims({ type, data, dims }: Elements): void {
  if (!Array.isArray(dims) || ![...dims].every(Number.isSafeInteger)) {
    throw new TypeError('Tensor: dims must be an array of integers');
  }
  if (dims.some((size) => size < 0)) {
    throw new RangeError(`Tensor: dims [${dims.join(', ')}] hold a negative size`);
  }
  const size = sizeOf(dims);
  if (data.length !== size && !(isPacked(type) && data.length === Math.ceil(size / 2))) {
    throw new Error(`Tensor: ${data.length} elements do not fill dims [${dims.join(', ')}]`);
  }
}

export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);
