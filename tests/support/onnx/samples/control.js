import { graph, node } from '../build.js';
import { float, scalar, x } from './operands.js';

const branch = (opType, input) => ({
  graph: graph({ nodes: [node(opType, [input], ['t'])], outputs: ['t'] }),
});

// prettier-ignore
export default [
  ['Dropout', 10, [x], { ratio: float(0.2) }],
  ['Dropout', 13, [x, scalar('float32', 0.2), scalar('bool', 0)], { seed: 1 }, 2],
  ['If', 16, [scalar('bool', 1)], { then_branch: branch('Not', 'in0'), else_branch: branch('Identity', 'in0') }],
];
