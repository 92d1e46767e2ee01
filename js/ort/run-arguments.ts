// Reads the arguments of `session.run`.

import { optionsOf } from './create-arguments.js';
import { kindOf, type Elements } from './elements.js';
import type { Feeds } from './handler.js';
import type { RunOptions } from './session-types.js';
import type { Tensor } from './tensor.js';

/** By output: the tensor to fill, or null for a new one. */
export type Fetches = Map<string, Tensor | null>;

/** Tensors are known by their fields, since another copy of a package may have made them. */
function isTensor(value: unknown): value is Tensor {
  const { type, dims } = (value ?? {}) as Partial<Elements>;
  return typeof type === 'string' && Array.isArray(dims);
}

function checkedTensor(role: string, name: string, value: unknown): Tensor {
  if (!isTensor(value)) throw new Error(`${role} '${name}' must be a Tensor, not ${kindOf(value)}`);
  const { location = 'cpu' } = value;
  if (location === 'cpu' || location === 'cpu-pinned') return value;
  const fault = location === 'none' ? 'was disposed' : `is at '${location}', not on the CPU`;
  throw new Error(`${role} '${name}' ${fault}`);
}

export function feedsOf(given: unknown, inputs: ReadonlySet<string>): Feeds {
  if (typeof given !== 'object' || given === null || Array.isArray(given) || isTensor(given)) {
    throw new TypeError('the feeds must be an object with a Tensor for the name of each input');
  }
  const feeds = given as Record<string, unknown>;
  const refuse = (fault: string): never => {
    throw new Error(`${fault}; the model's inputs are ${[...inputs].join(', ')}`);
  };
  for (const name of inputs) if (feeds[name] === undefined) refuse(`input '${name}' is missing`);
  return Object.keys(feeds).map((name) => {
    if (!inputs.has(name)) refuse(`there is no input '${name}'`);
    return [name, checkedTensor('input', name, feeds[name])];
  });
}

function fetchesOfNames(names: unknown[], outputs: ReadonlySet<string>): Fetches {
  if (names.length === 0) throw new TypeError('the list of outputs to fetch is empty');
  return new Map(
    Array.from(names, (name) => {
      if (typeof name !== 'string') throw new TypeError('the outputs to fetch must be strings');
      if (outputs.has(name)) return [name, null];
      throw new RangeError(`there is no output '${name}'; there are ${[...outputs].join(', ')}`);
    }),
  );
}

/** Empty if the argument names no output, and so is the options. */
function namedFetches(given: unknown, outputs: ReadonlySet<string>): Fetches {
  if (Array.isArray(given)) return fetchesOfNames(given, outputs);
  if (isTensor(given)) throw new TypeError('the fetches must be names or an object, not a Tensor');
  const fetches: Fetches = new Map();
  for (const [name, value] of Object.entries(optionsOf(given))) {
    if (!outputs.has(name) || !(value === null || isTensor(value))) continue;
    fetches.set(name, value && checkedTensor('output', name, value));
  }
  return fetches;
}

/** The arguments after the feeds are `options`, or `fetches` and then `options`. */
export function fetchesOf(second: unknown, third: unknown, outputs: ReadonlySet<string>): Fetches {
  const fetches = namedFetches(second, outputs);
  const { terminate } = optionsOf<RunOptions>(fetches.size > 0 ? third : second);
  if (terminate) throw new Error('the run was stopped, since its options have `terminate`');
  if (fetches.size === 0) for (const name of outputs) fetches.set(name, null);
  return fetches;
}
