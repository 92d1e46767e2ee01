import { boolean, readOptions, refuse } from '../base/arguments.js';
import { TensorError } from '../base/errors.js';
import type { OpenedFile, Source } from '../base/source.js';
import { Graph } from '../graph/graph.js';
import { readDeclaredPorts } from '../graph/ports.js';
import { attributed, call } from '../runtime/call.js';
import { core } from '../runtime/core.js';
import { readList, readNumber, readString, request } from '../runtime/message.js';
import { FROM_REPLY } from '../runtime/resource.js';
import { prepareWorkers } from '../runtime/workers.js';
import type { TensorType } from '../tensor/type.js';
import { openFile, reportingFailures, type FileLike, type LoadProgress } from './download.js';
import { externalEntries, fetchExternal, openExternal } from './external-data.js';
import { explainingFailure } from './lookalikes.js';
import { readingFiles } from './sources.js';

/** A model of this size, or with external data, is worth threads from its first run. */
const LARGE_MODEL_BYTES = 2 ** 22;

/** Options of {@link loadOnnx}. */
export interface LoadOnnxOptions {
  /** Whether to fold constants and fuse operators. Default: true. */
  optimize?: boolean;
  /** Called as the model's file arrives, and last with `loaded` equal to `total`. */
  onProgress?: (progress: LoadProgress) => void;
  /** Stops the load, which then rejects with the signal's reason. */
  signal?: AbortSignal | null;
  /**
   * The files that hold weights, by the names that the model gives them, or a list of their URLs or
   * paths. For a model loaded from a path, any other is looked for inside the model's own folder.
   */
  externalData?: Record<string, FileLike> | readonly (string | { path: string; data: FileLike })[];
}

/** The model needs operators, attributes or dtypes that the library lacks. Its code is `'model'`. */
export class UnsupportedModelError extends TensorError {
  /** All of them, sorted, each starting with its kind: `'operator TfIdfVectorizer'`, `'dtype string'`. */
  readonly unsupported: readonly string[];
  /** The inputs as the file declares them; `null` for a type that is missing or unsupported. */
  readonly inputs: Record<string, TensorType | null>;
  /** The outputs, likewise. */
  readonly outputs: Record<string, TensorType | null>;

  constructor(
    message: string,
    unsupported: readonly string[],
    inputs: Record<string, TensorType | null> = {},
    outputs: Record<string, TensorType | null> = {},
  ) {
    super('model', message);
    this.unsupported = unsupported;
    this.inputs = inputs;
    this.outputs = outputs;
  }
}

function importModel(
  model: OpenedFile,
  external: Map<string, OpenedFile>,
  optimize: boolean,
): Graph {
  const open = (name: string): Source =>
    name ? openExternal(name, external, model) : reportingFailures('the model', () => model);
  readingFiles(open, () => request(core().loadOnnx, optimize));
  const unsupported = readList(readString);
  if (unsupported.length > 0) {
    throw new UnsupportedModelError(
      readString(),
      unsupported,
      readDeclaredPorts(),
      readDeclaredPorts(),
    );
  }
  return new Graph(FROM_REPLY);
}

/**
 * Loads an ONNX model as a graph. Rejects with an {@link UnsupportedModelError} that lists all that
 * the model needs and the library lacks.
 */
export async function loadOnnx(model: FileLike, options?: LoadOnnxOptions): Promise<Graph> {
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
    signal = givenSignal ?? undefined;
    signal?.throwIfAborted();

    const file = await openFile('the model', model, { signal, onProgress });
    const external = await fetchExternal(entries, file, signal);
    if (external.size > 0 || file.size >= LARGE_MODEL_BYTES) await prepareWorkers(core());
    signal?.throwIfAborted();
    onProgress?.({ loaded: file.size, total: file.size });
    signal?.throwIfAborted();
    load = () =>
      explainingFailure(file, 'an ONNX model', 'model', () =>
        importModel(file, external, optimize),
      );
  } catch (error) {
    signal?.throwIfAborted();
    throw attributed('loadOnnx', error);
  }
  return call('loadOnnx', load);
}

/** The ONNX operators that {@link loadOnnx} takes, each with the first opset in which it does. */
export function onnxOperators(): Record<string, number> {
  request(core().onnxOperators);
  return Object.fromEntries(readList(() => [readString(), readNumber()] as const));
}
