import { graph, node, value } from '../build.js';
import { float, real, scalar, x } from './operands.js';

const branch = (opType, input) => ({
  graph: graph({ nodes: [node(opType, [input], ['t'])], outputs: ['t'] }),
});

const body = (inputs, nodes, outputs) => ({ graph: graph({ inputs, nodes, outputs }) });
const doubling = body(
  [value('i', 'int64', []), value('on', 'bool', []), value('s')],
  [
    node('Add', ['s', 's'], ['next']),
    node('Identity', ['on'], ['go']),
    node('Neg', ['s'], ['each']),
  ],
  ['go', 'next', 'each'],
);
const summing = body(
  [value('s'), value('e')],
  [node('Add', ['s', 'e'], ['next']), node('Neg', ['next'], ['each'])],
  ['next', 'each'],
);

// prettier-ignore
export default [
  ['Dropout', 10, [x], { ratio: float(0.2) }],
  ['Dropout', 13, [x, scalar('float32', 0.2), scalar('bool', 0)], { seed: 1 }, 2],
  ['If', 16, [scalar('bool', 1)], { then_branch: branch('Not', 'in0'), else_branch: branch('Identity', 'in0') }],
  ['Loop', 16, [scalar('int64', 3), scalar('bool', 1), x], { body: doubling }, 2],
  ['Scan', 16, [real(3), real(3, 2)], { body: summing, num_scan_inputs: 1, scan_input_axes: [1], scan_input_directions: [1], scan_output_axes: [1], scan_output_directions: [1] }, 2],
  ['SequenceMap', 17, [x], [node('SplitToSequence', ['in0'], ['s']), node('SequenceMap', ['s'], ['t'], { body: body([value('e')], [node('Neg', ['e'], ['n'])], [value('n')]) }), node('ConcatFromSequence', ['t'], ['out0'], { axis: 0 })]],
];
