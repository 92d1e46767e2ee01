// Just enough of the protocol buffer wire format to build models and to read ONNX's test data.

export function varint(value) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Buffer.from([...bytes, Number(rest)]);
}

export const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

/** Joins fields, however nested in arrays; `undefined` ones are left out. */
export const message = (...fields) => Buffer.concat(fields.flat(Infinity).filter(Boolean));

/** A number or bigint is a varint; a string or bytes have a length; an array repeats the field. */
export function field(tag, value) {
  if (value === undefined) return undefined;
  if (Array.isArray(value)) return message(value.map((entry) => field(tag, entry)));
  if (typeof value === 'string') return field(tag, Buffer.from(value));
  if (typeof value !== 'object') return message(varint(tag * 8), varint(value));
  return message(varint(tag * 8 + 2), varint(value.byteLength), bytesOf(value));
}

export const floatField = (tag, value) =>
  message(varint(tag * 8 + 5), bytesOf(Float32Array.of(value)));

function reader(bytes) {
  let at = 0;
  return {
    isDone: () => at >= bytes.length,
    take: (length) => bytes.subarray(at, (at += length)),
    takeVarint() {
      let value = 0n;
      for (let shift = 0n; ; shift += 7n) {
        value |= BigInt(bytes[at] & 127) << shift;
        if (bytes[at++] < 128) return value;
      }
    },
  };
}

/** The values of each field with this tag: a bigint for a varint, and bytes for the rest. */
export function valuesOf(bytes, tag) {
  const { isDone, take, takeVarint } = reader(bytes);
  const values = [];
  while (!isDone()) {
    const key = Number(takeVarint());
    const type = key & 7;
    const value = type === 0 ? takeVarint() : take({ 1: 8, 5: 4 }[type] ?? Number(takeVarint()));
    if (key >> 3 === tag) values.push(value);
  }
  return values;
}

/** The numbers in a packed field of int32. */
export function unpackInt32(bytes) {
  const { isDone, takeVarint } = reader(bytes);
  const values = [];
  while (!isDone()) values.push(Number(BigInt.asIntN(32, takeVarint())));
  return values;
}
