// What lies between a session, which checks its arguments, and the thread that runs its model.

import type { Elements } from './elements.js';
import type { FileType, ValueMetadata } from './session-types.js';
import type { Tensor } from './tensor.js';

/** All that decides how a model is loaded. It can be posted to a worker. */
export interface LoadRequest {
  model: string | Uint8Array;
  externalData: { path: string; data: FileType }[];
  /** By the name of a dimension. */
  sizes: Map<string, number>;
  threads: number | undefined;
}

export interface Ports {
  inputMetadata: readonly ValueMetadata[];
  outputMetadata: readonly ValueMetadata[];
}

export type Feeds = readonly (readonly [name: string, feed: Elements])[];

export interface Handler extends Ports {
  /** Gives a tensor for each of `outputs`. */
  run(feeds: Feeds, outputs: readonly string[]): Tensor[] | Promise<Tensor[]>;
  dispose(): void | Promise<void>;
}
