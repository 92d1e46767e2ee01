import { model, node, tensor, value } from './build.js';

/**
 * A model from a function of `op(type, inputs, attributes?)`, which gives the name of its result. An
 * input is such a name, a number (float32), or a list of integers. The function gives the outputs.
 */
export function sketch(inputs, write) {
  const [nodes, weights] = [[], []];
  const nameOf = (input) => {
    if (typeof input === 'string') return input;
    const name = `c${weights.length}`;
    weights.push(
      Array.isArray(input)
        ? tensor(name, 'int64', [input.length], input)
        : typeof input === 'number'
          ? tensor(name, 'float32', [], [input])
          : tensor(name, input.type, input.dims, input.data),
    );
    return name;
  };
  const op = (type, given, attributes) => {
    const name = `v${nodes.length}`;
    nodes.push(node(type, given.map(nameOf), [name], attributes));
    return name;
  };
  const outputs = Object.entries(write(op)).map(([name, result]) => {
    nodes.push(node('Identity', [result], [name]));
    return name;
  });
  const declared = Object.entries(inputs).map(([name, [dtype, ...shape]]) =>
    value(name, dtype, shape),
  );
  return { inputs: declared, nodes, weights, outputs };
}

export const sketchModel = (inputs, write) => model(sketch(inputs, write));
