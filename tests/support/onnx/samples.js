// A small model for every operator, in each form that it has had. They are tests, and fuzzing seeds.
import { readdirSync } from 'node:fs';
import { model, node, tensor, value } from './build.js';
import { ONNX_DTYPES } from './dtypes.js';
import { field, message } from './protobuf.js';

/**
 * Each file in samples/ exports rows: an operator (with its domain, as in 'com.microsoft.Gelu'), an
 * opset, operands (null is omitted), attributes and a count of outputs. An operator that needs others
 * around it has, in place of its attributes, all the nodes from `in0`... to `out0`...
 */
const ROWS = [];
for (const file of readdirSync(new URL('samples', import.meta.url))) {
  ROWS.push(...((await import(`./samples/${file}`)).default ?? []));
}

const foreign = ({ dtype, shape, values }) => ({
  type: dtype,
  data: ONNX_DTYPES[dtype].Array.from(values, dtype === 'int64' ? BigInt : Number),
  dims: shape,
  location: 'cpu',
});

/**
 * Each sample is `{ name, opType, opset, model, feeds }`. With `form` 'static' the first operand is an input
 * of known shape; with 'symbolic' every operand is an input, with named sizes; with 'constant' none is.
 * `floats` retypes the model, but not its feeds.
 */
export function samples(form, { floats = 'float32' } = {}) {
  return ROWS.map(([opType, opset, operands, attributes = {}, outputCount = 1], row) => {
    const [inputs, weights, feeds] = [[], [], {}];
    const names = operands.map((operand, i) => {
      if (!operand) return '';
      const { shape, values } = operand;
      const dtype = operand.dtype === 'float32' ? floats : operand.dtype;
      const name = `in${i}`;
      if (form === 'constant' || (form === 'static' && i > 0)) {
        weights.push(tensor(name, dtype, shape, values));
      } else {
        inputs.push(
          value(name, dtype, form === 'static' ? shape : shape.map((size) => `n${size}`)),
        );
        feeds[name] = foreign(operand);
      }
      return name;
    });
    const outputs = Array.from({ length: outputCount }, (_, i) => `out${i}`);
    const [, domain, bareType] = /^(?:(.*)\.)?(.*)$/.exec(opType);
    const nodes = Array.isArray(attributes)
      ? attributes
      : [node(bareType, names, outputs, attributes, { domain })];
    const opsetOfDomain = domain && field(8, message(field(1, domain), field(2, 1)));
    const name = `${opType}-${opset}-${form}-${row}`;
    return {
      name,
      opType,
      opset,
      model: message(model({ opset, inputs, weights, nodes, outputs }), opsetOfDomain),
      feeds,
    };
  });
}
