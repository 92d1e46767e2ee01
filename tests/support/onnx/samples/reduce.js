import { each, floats, ints, positive, real, scalar, table, whole, x } from './operands.js';

const REDUCTIONS =
  'ReduceSum ReduceMean ReduceProd ReduceMax ReduceMin ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceSumSquare';

// prettier-ignore
export default [
  ...each(REDUCTIONS, 11, [positive(2, 3, 4)], { axes: [0, -1], keepdims: 0 }),
  ...each(REDUCTIONS, 18, [positive(2, 3, 4), ints(1)]),
  ['ReduceSum', 13, [x], { noop_with_empty_axes: 1 }],
  ...each('ArgMax ArgMin', 13, [whole('int32', 2, 23)], { axis: 1, select_last_index: 1 }),
  ['ArgMax', 7, [x], { keepdims: 0 }],
  ['CumSum', 14, [x, scalar('int32', 1)], { exclusive: 1, reverse: 1 }],
  ['TopK', 9, [x], { k: 2, axis: 1 }, 2],
  ['TopK', 11, [real(2, 40), ints(3)], { largest: 0 }, 2],
  ['LogCumSumExp', 29, [x], { axis: -1 }],
  ['CumProd', 26, [x, scalar('int32', 1)], { exclusive: 1, reverse: 1 }],
  ['Hardmax', 11, [x]],
  ['Hardmax', 13, [x], { axis: 1 }],
  ['Unique', 11, [floats(2, 1, 1, 3, 4, 3)], { sorted: 0 }, 4],
  ['Unique', 11, [table([2, 3], [1, 0, 1, 2, 5, 2])], { axis: 1 }, 4],
];
