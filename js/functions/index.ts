// Every public function. methods.ts turns them into methods, so these files export nothing else but types.
export * from './create.js';
export * from './npy.js';
export * from './read.js';
export * from './reshape.js';
export * from './matmul.js';
export * from './indexing.js';
export * from './gather.js';
export * from './select.js';
export * from './layout.js';
export * from './normalization.js';
export * from './reduce.js';
export * from './sort.js';
export * from './statistics.js';
