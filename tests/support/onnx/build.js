// Builds ONNX models. Each function gives an encoded message; `extra` adds raw fields to it.
import { ONNX_DTYPES } from './dtypes.js';
import { field, floatField, message } from './protobuf.js';

const codeOf = (dtype) => ONNX_DTYPES[dtype]?.code ?? dtype;

/** A tensor without its elements. `dtype` is a name or ONNX's code. */
export const tensorHeader = (name, dtype, shape) =>
  message(field(1, shape), field(2, codeOf(dtype)), field(8, name));

export function tensor(name, dtype, shape, values) {
  const elements = ONNX_DTYPES[dtype].Array.from(values, dtype.endsWith('int64') ? BigInt : Number);
  return message(tensorHeader(name, dtype, shape), field(9, elements));
}

/** `entries` are the location, and perhaps the offset and length. */
export function externalTensor(name, dtype, shape, entries) {
  const entry = ([key, value]) => message(field(1, key), field(2, String(value)));
  const fields = [field(13, Object.entries(entries).map(entry)), field(14, 1)];
  return message(tensorHeader(name, dtype, shape), fields);
}

/** `indices` are flat positions, or a list of coordinates for each of the float32 values. */
export function sparseTensor(name, shape, values, indices) {
  const listed = Array.isArray(indices[0]) ? [indices.length, shape.length] : [indices.length];
  return message(
    field(1, tensor(name, 'float32', [values.length], values)),
    field(2, tensor('', 'int64', listed, indices.flat())),
    field(3, shape),
  );
}

/** A size is a number, a name or null. Without a shape the rank is unknown. */
export function value(name, dtype = 'float32', shape = undefined) {
  const dim = (size) => message(field(typeof size === 'string' ? 2 : 1, size ?? undefined));
  const dims = shape && message(field(1, shape.map(dim)));
  return message(
    field(1, name),
    field(2, field(1, message(field(1, codeOf(dtype)), field(2, dims)))),
  );
}

/**
 * A number is an int and a string a string; arrays are lists of those. The other kinds are
 * `{ float }`, `{ floats }`, `{ tensor }`, `{ sparse }` and `{ graph }`.
 */
function attribute([name, given]) {
  const typed = (type, ...fields) => message(field(1, name), fields, field(20, type));
  if (typeof given === 'string') return typed(3, field(4, given));
  if (typeof given !== 'object') return typed(2, field(3, given));
  if (Array.isArray(given)) {
    return typeof given[0] === 'string' ? typed(8, field(9, given)) : typed(7, field(8, given));
  }
  if ('float' in given) return typed(1, floatField(2, given.float));
  if (given.floats) return typed(6, ...given.floats.map((entry) => floatField(7, entry)));
  if (given.sparse) return typed(11, field(22, given.sparse));
  return given.tensor ? typed(4, field(5, given.tensor)) : typed(5, field(6, given.graph));
}

export const node = (opType, inputs, outputs, attributes = {}, { name, domain, extra } = {}) =>
  message(
    field(1, inputs),
    field(2, outputs),
    field(3, name),
    field(4, opType),
    field(5, Object.entries(attributes).map(attribute)),
    field(7, domain),
    extra,
  );

/** Outputs are given by name alone, since inference gives their types. */
export function graph({ nodes = [], weights = [], inputs = [], outputs = ['y'], extra }) {
  const output = (entry) => (typeof entry === 'string' ? field(1, entry) : entry);
  return message(
    field(1, nodes),
    field(2, 'test'),
    field(5, weights),
    field(11, inputs),
    field(12, outputs.map(output)),
    extra,
  );
}

export const model = ({ opset = 21, ...parts }) =>
  message(field(1, 10), field(7, graph(parts)), field(8, field(2, opset)));
