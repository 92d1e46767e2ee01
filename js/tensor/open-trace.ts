// The graph whose function is running, through which the names of dimensions resolve.

import { refuse } from '../base/arguments.js';
import { core } from '../runtime/core.js';
import { request } from '../runtime/message.js';
import { Resource } from '../runtime/resource.js';
import { handleOf, readTensor, type Tensor } from './tensor.js';

/** The nodes added so far. Its symbolic values stop working when it is disposed. */
export class Trace extends Resource {}

let open: Trace | undefined;

export function whileTracing<T>(trace: Trace, body: () => T): T {
  const outer = open;
  open = trace;
  try {
    return body();
  } finally {
    open = outer;
  }
}

export function isTracing(): boolean {
  return open !== undefined;
}

/** The size of that name, as a symbolic int64 vector of one element. */
export function sizeNamed(name: string): Tensor {
  if (!open) refuse('a size outside a graph', 'an integer', name);
  request(core().traceSize, Resource.handleOf(open), name);
  return readTensor();
}

/** Inside a graph's function, the tensor as a symbolic value, so that a call on it becomes a node. */
export function traced(tensor: Tensor): Tensor {
  if (!open) return tensor;
  request(core().traceValue, Resource.handleOf(open), handleOf(tensor));
  return readTensor();
}
