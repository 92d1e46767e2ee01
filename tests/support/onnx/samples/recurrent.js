import { floats, real, whole } from './operands.js';

const lstm = (directions) => [
  real(3, 2, 4),
  real(directions, 8, 4),
  real(directions, 8, 2),
  real(directions, 16),
];

// prettier-ignore
export default [
  ['LSTM', 7, [...lstm(2), { dtype: 'int32', shape: [2], values: [3, 1] }, real(2, 2, 2), real(2, 2, 2), real(2, 6)], { hidden_size: 2, direction: 'bidirectional' }, 3],
  ['LSTM', 14, lstm(1), { hidden_size: 2, activations: ['Sigmoid', 'Relu', 'Tanh'] }, 2],
  ...[0, 1].map((linear_before_reset) => ['GRU', 14, [real(3, 2, 4), real(2, 6, 4), real(2, 6, 2), real(2, 12), { dtype: 'int32', shape: [2], values: [0, 2] }, real(2, 2, 2)], { hidden_size: 2, direction: 'bidirectional', linear_before_reset }, 2]),
  ['RNN', 14, [real(3, 2, 4), real(1, 5, 4), real(1, 5, 5)], { hidden_size: 5, direction: 'reverse' }, 2],
  ['com.microsoft.DynamicQuantizeLSTM', 21, [real(3, 2, 4), whole('uint8', 1, 4, 8), whole('uint8', 1, 2, 8), ...Array(5).fill(null), floats(0.05), whole('uint8', 1), floats(0.03), whole('uint8', 1)], { hidden_size: 2 }, 3],
];
