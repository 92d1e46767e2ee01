import { node } from '../build.js';
import { scalar, x } from './operands.js';

const split = node('SplitToSequence', ['in0'], ['s'], { axis: 1, keepdims: 0 });
const stack = (list) => node('ConcatFromSequence', [list], ['out0'], { axis: -1, new_axis: 1 });
const wrap = node('Optional', ['in0'], ['o']);
const back = scalar('int64', -1);

// prettier-ignore
export default [
  ['ConcatFromSequence', 11, [x], [split, node('ConcatFromSequence', ['s'], ['out0'], { axis: 0 })]],
  ['Optional', 15, [x], [wrap, node('OptionalGetElement', ['o'], ['out0'])]],
  ['OptionalGetElement', 18, [x]],
  ['OptionalHasElement', 15, [x], [wrap, node('OptionalHasElement', ['o'], ['out0'])]],
  ['SequenceAt', 11, [x, back], [split, node('SequenceAt', ['s', 'in1'], ['out0'])]],
  ['SequenceConstruct', 11, [x, x], [node('SequenceConstruct', ['in0', 'in1'], ['t']), stack('t')]],
  ['SequenceEmpty', 11, [x], [node('SequenceEmpty', [], ['s']), node('SequenceInsert', ['s', 'in0'], ['t']), stack('t')]],
  ['SequenceErase', 11, [x, back], [split, node('SequenceErase', ['s', 'in1'], ['t']), stack('t')]],
  ['SequenceInsert', 11, [x, back], [node('SequenceConstruct', ['in0'], ['s']), node('Neg', ['in0'], ['n']), node('SequenceInsert', ['s', 'n', 'in1'], ['t']), stack('t')]],
  ['SequenceLength', 11, [x], [split, node('SequenceLength', ['s'], ['out0'])]],
  ['SplitToSequence', 13, [x, scalar('int64', 2)], [node('SplitToSequence', ['in0', 'in1'], ['s'], { axis: -1 }), node('SequenceAt', ['s', 'last'], ['out0']), node('Constant', [], ['last'], { value_int: -1 })]],
];
