// What a shape that a graph has not lately seen costs, beside one that repeats.
/** @import { Row } from '../types.js' */
import { importSupport } from '../support.js';

const { graph, model, node, tensor, value } = await importSupport('onnx/build');

const ELEMENTS = 48;
const LAYERS = 100;

const divisors = Array.from({ length: ELEMENTS }, (_, i) => i + 1).filter(
  (n) => ELEMENTS % n === 0,
);
/** Equal work, and far more shapes than a cache of plans would hold. */
const SHAPES = divisors.flatMap((a) =>
  divisors.filter((b) => (ELEMENTS / a) % b === 0).map((b) => [a, b, ELEMENTS / a / b]),
);

/** Ten nodes that compute a little, move axes and reshape by computed sizes. @param {number} i */
function layer(i) {
  const [from, at] = [i === 0 ? 'x' : `v${i}`, `v${i + 1}`];
  return [
    node('Mul', [from, 'gain'], [`${at}a`]),
    node('Transpose', [`${at}a`], [`${at}b`], { perm: [0, 2, 1] }),
    node('Tanh', [`${at}b`], [`${at}c`]),
    node('Shape', [`${at}c`], [`${at}d`]),
    node('Gather', [`${at}d`, 'first'], [`${at}e`]),
    node('Concat', [`${at}e`, 'rest'], [`${at}f`], { axis: 0 }),
    node('Reshape', [`${at}c`, `${at}f`], [`${at}g`]),
    node('Add', [`${at}g`, 'offset'], [`${at}h`]),
    node('Reshape', [`${at}h`, `${at}d`], [`${at}i`]),
    node('Transpose', [`${at}i`], [at], { perm: [0, 2, 1] }),
  ];
}

/** @param {boolean} inBranch */
function layers(inBranch) {
  const nodes = Array.from({ length: LAYERS }, (_, i) => layer(i)).flat();
  const last = value(`v${LAYERS}`);
  const branches = {
    then_branch: { graph: graph({ nodes, outputs: [last] }) },
    else_branch: { graph: graph({ nodes: [node('Neg', ['x'], ['n'])], outputs: [value('n')] }) },
  };
  const choice = [
    node('ReduceMax', ['x'], ['top'], { keepdims: 0 }),
    node('Less', ['top', 'limit'], ['on']),
    node('If', ['on'], [`y`], branches),
  ];
  const scalars = Object.entries({ gain: 1.1, offset: 0.01, limit: 100 });
  const bytes = model({
    inputs: [value('x', 'float32', ['a', 'b', 'c'])],
    weights: [
      ...scalars.map(([name, number]) => tensor(name, 'float32', [], [number])),
      tensor('first', 'int64', [1], [0]),
      tensor('rest', 'int64', [1], [-1]),
    ],
    nodes: inBranch ? choice : nodes,
    outputs: [inBranch ? value('y') : last],
  });
  return new Uint8Array(bytes);
}

/** @type {() => Row[]} */
export const shapes = () =>
  [false, true].flatMap((inBranch) =>
    [false, true].map((changes) => ({
      name: `1,000 small nodes${inBranch ? ' in an If' : ''}, ${changes ? 'new shapes' : 'one shape'}`,
      op: 'model',
      onnx: layers(inBranch),
      inputs: [{ dtype: 'float32', shape: [4, 4, 3] }],
      params: { shapes: changes ? SHAPES : undefined },
      tolerance: 1e-3,
    })),
  );
