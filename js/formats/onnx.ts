/* eslint-disable prefer-rest-params -- see surplus.ts */
import { boolean, listOf, readOptions, record, refuse } from '../base/arguments.js';
import { show, TensorError } from '../base/errors.js';
import { Graph } from '../graph/graph.js';
import { core } from '../runtime/core.js';
import { attributed, call } from '../runtime/lifetime.js';
import { readList, readNumber, readString, request } from '../runtime/message.js';
import { FROM_REPLY } from '../runtime/resource.js';
import { refuseAfterOptions } from '../runtime/surplus.js';
import {
  openFile,
  unreadable,
  type FileLike,
  type LoadProgress,
  type OpenedFile,
} from './download.js';
import { readingFiles, type Source } from './sources.js';

/** Options of {@link loadOnnx}. */
export interface LoadOnnxOptions {
  /** Whether to fold constants and fuse operators. Default: true. */
  optimize?: boolean;
  /** Called as the model's file arrives, and last with `loaded` equal to `total`. */
  onProgress?: (progress: LoadProgress) => void;
  /** Stops the load, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /**
   * The files that hold weights, by the names that the model gives them. For a model loaded from a
   * path, any other is looked for inside the model's own folder.
   */
  externalData?: Record<string, FileLike> | readonly { path: string; data: FileLike }[];
}

/** The model needs operators, attributes or dtypes that the library lacks. Its code is `'model'`. */
export class UnsupportedModelError extends TensorError {
  /** All of them, sorted, each starting with its kind: `'operator Loop'`, `'dtype bfloat16'`. */
  readonly unsupported: readonly string[];

  constructor(message: string, unsupported: readonly string[]) {
    super('model', message);
    this.unsupported = unsupported;
  }
}

const withoutDotSlash = (name: string): string => name.replace(/^\.\//, '');

function externalEntries(externalData: unknown = {}): [string, unknown][] {
  if (!Array.isArray(externalData)) return Object.entries(record('externalData', externalData));
  return listOf('externalData', externalData, (entry) => {
    const { path, data } = record('each entry of externalData', entry);
    return [typeof path === 'string' ? path : refuse('each path', 'a string', path), data];
  });
}

/** Gives what the file system throws our code. */
function reportingFailures(name: string, open: () => Source): Source {
  const attempt = <T>(step: () => T): T => {
    try {
      return step();
    } catch (error) {
      throw unreadable(name, error);
    }
  };
  const source = attempt(open);
  return {
    size: source.size,
    read(offset, target) {
      attempt(() => {
        source.read(offset, target);
      });
    },
  };
}

function importModel(model: OpenedFile, external: Map<string, Source>, optimize: boolean): Graph {
  const open = (name: string): Source =>
    reportingFailures(name ? `the external data ${show(name)}` : 'the model', () => {
      const source = name
        ? (external.get(withoutDotSlash(name)) ?? model.openBeside?.(name))
        : model;
      if (!source) throw new Error('pass it in externalData');
      return source;
    });
  readingFiles(open, () => {
    request(core().loadOnnx, optimize);
  });
  const unsupported = readList(readString);
  if (unsupported.length > 0) throw new UnsupportedModelError(readString(), unsupported);
  return new Graph(FROM_REPLY);
}

/**
 * Loads an ONNX model as a graph. Rejects with an {@link UnsupportedModelError} that lists all that
 * the model needs and the library lacks.
 */
export async function loadOnnx(model: FileLike, options?: LoadOnnxOptions): Promise<Graph> {
  refuseAfterOptions('loadOnnx', arguments, 2);
  let signal: AbortSignal | undefined;
  let load: () => Graph;
  try {
    core();
    const given = readOptions(options, ['optimize', 'onProgress', 'signal', 'externalData']);
    const { onProgress, signal: givenSignal } = given;
    const optimize = boolean('optimize', given.optimize ?? true);
    const entries = externalEntries(given.externalData);
    if (onProgress !== undefined && typeof onProgress !== 'function') {
      refuse('onProgress', 'a function', onProgress);
    }
    if (givenSignal !== undefined && !(givenSignal instanceof AbortSignal)) {
      refuse('signal', 'an AbortSignal', givenSignal);
    }
    // An imitation throws here, and not again in the handler below.
    void givenSignal?.aborted;
    signal = givenSignal;
    signal?.throwIfAborted();

    const file = await openFile('the model', model, { signal, onProgress });
    const external = new Map<string, Source>();
    for (const [name, data] of entries) {
      external.set(
        withoutDotSlash(name),
        await openFile(`externalData ${show(name)}`, data, { signal }),
      );
    }
    signal?.throwIfAborted();
    onProgress?.({ loaded: file.size, total: file.size });
    signal?.throwIfAborted();
    load = () => importModel(file, external, optimize);
  } catch (error) {
    signal?.throwIfAborted();
    throw attributed('loadOnnx', error);
  }
  return call('loadOnnx', load);
}

/** The ONNX operators that {@link loadOnnx} takes, each with the first opset in which it does. */
export function onnxOperators(): Record<string, number> {
  return call('onnxOperators', () => {
    request(core().onnxOperators);
    return Object.fromEntries(readList(() => [readString(), readNumber()] as const));
  });
}
