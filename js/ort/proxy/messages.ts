// What a page and its worker say to each other.

import { TensorError, UnsupportedModelError, type ErrorCode } from '../../index.js';
import type { Elements } from '../elements.js';
import type { Feeds, LoadRequest, Ports } from '../handler.js';

/** The page numbers its sessions. */
export interface Service {
  open(session: number, request: LoadRequest): Promise<Ports>;
  run(session: number, feeds: Feeds, outputs: readonly string[]): Promise<Elements[]>;
  dispose(session: number): Promise<void>;
}

export interface Call {
  id: number;
  method: keyof Service;
  values: unknown[];
}

/** Cloning an error loses its class and its fields. */
export interface Failure {
  message: string;
  code?: ErrorCode;
  unsupported?: readonly string[];
}

export interface Reply {
  id: number;
  result?: unknown;
  failure?: Failure;
}

export function failureOf(error: unknown): Failure {
  const { message, code, unsupported } = error as Failure;
  return error instanceof TensorError ? { message, code, unsupported } : { message };
}

export function errorOf({ message, code, unsupported }: Failure): Error {
  if (unsupported) return new UnsupportedModelError(message, unsupported);
  return code ? new TensorError(code, message) : new Error(message);
}
