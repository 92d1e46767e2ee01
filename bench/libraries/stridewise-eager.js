// stridewise without a graph, for the rows that ask what a graph gains.
import { prepareOperator } from './stridewise.js';

export { heapBytes } from './stridewise.js';
export const prepare = prepareOperator;
