import { each, positive, real, scalar } from './operands.js';

const count = (number) => scalar('int64', number);

// prettier-ignore
export default [
  ['DFT', 17, [real(2, 8, 1)], { onesided: 1 }],
  ['DFT', 20, [real(3, 2, 2), count(4), count(0)], { inverse: 1 }],
  ['STFT', 17, [real(2, 13, 1), count(3), positive(4), count(4)]],
  ['STFT', 17, [real(2, 13), count(3), positive(4), count(4)]],
  ...each('HannWindow HammingWindow BlackmanWindow', 17, [count(7)], { periodic: 0 }),
  ['MelWeightMatrix', 17, [count(5), count(32), count(8000), scalar('float32', 20), scalar('float32', 4000)]],
];
