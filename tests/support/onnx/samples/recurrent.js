import { real } from './operands.js';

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
];
