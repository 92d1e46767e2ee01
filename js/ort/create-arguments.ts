// Reads the arguments of `InferenceSession.create`.

import { bytesOf, kindOf } from './elements.js';
import { env } from './env.js';
import type { LoadRequest } from './handler.js';
import type { SessionOptions } from './session-types.js';

/** The most that `init` takes. */
const MAX_THREADS = 64;

/** Each of these means the CPU. */
const PROVIDERS = 'cpu wasm webgpu webgl webnn xnnpack cuda tensorrt dml coreml nnapi qnn'.split(
  ' ',
);

/** These change nothing here, but a value that onnxruntime-web refuses is still a mistake. */
const CHOICES = {
  graphOptimizationLevel: ['disabled', 'basic', 'extended', 'layout', 'all'],
  executionMode: ['sequential', 'parallel'],
  logSeverityLevel: [0, 1, 2, 3, 4],
};

export function optionsOf<T extends object>(given: unknown = {}): T {
  if (typeof given === 'object' && given !== null) return given as T;
  throw new TypeError(`the options must be an object, not ${kindOf(given)}`);
}

function rangeOf(buffer: ArrayBufferLike, offset: number, given: unknown): Uint8Array {
  const length = given === undefined ? buffer.byteLength - offset : given;
  if (typeof length !== 'number') throw new TypeError('byteLength must be a number');
  const fits = offset >= 0 && length > 0 && offset + length <= buffer.byteLength;
  if (fits && Number.isInteger(offset) && Number.isInteger(length)) {
    return new Uint8Array(buffer, offset, length);
  }
  throw new RangeError(`a buffer of ${buffer.byteLength} bytes has no ${length} from ${offset} on`);
}

function modelAndOptions([source, ...rest]: unknown[]): [LoadRequest['model'], unknown] {
  const kind = kindOf(source);
  if (kind === 'String' || kind === 'URL') return [String(source), rest[0]];
  if (kind === 'Uint8Array') return [bytesOf(source as Uint8Array), rest[0]];
  if (!kind.endsWith('ArrayBuffer')) {
    throw new TypeError(`the model must be a URL, a path, a Uint8Array or a buffer, not ${kind}`);
  }
  const buffer = source as ArrayBufferLike;
  if (typeof rest[0] !== 'number') return [new Uint8Array(buffer), rest[0]];
  return [rangeOf(buffer, rest[0], rest[1]), rest[2]];
}

function checkChoices(options: SessionOptions): void {
  const names = (options.executionProviders ?? []).map((provider) =>
    typeof provider === 'string' ? provider : provider.name,
  );
  if (names.length > 0 && !names.some((name) => PROVIDERS.includes(name))) {
    throw new Error(`there is no execution provider ${names.join(' or ')}; use 'wasm'`);
  }
  for (const [option, choices] of Object.entries<unknown[]>(CHOICES)) {
    const given = options[option as keyof SessionOptions];
    if (given == null || choices.includes(given)) continue;
    throw new Error(`${option} must be one of ${choices.join(', ')}, not ${String(given)}`);
  }
}

function sizesOf({ freeDimensionOverrides }: SessionOptions): LoadRequest['sizes'] {
  const sizes = new Map(Object.entries(freeDimensionOverrides ?? {}));
  for (const [name, size] of sizes) {
    if (Number.isInteger(size) && size >= 0) continue;
    throw new Error(`freeDimensionOverrides: '${name}' must be a size, not ${String(size)}`);
  }
  return sizes;
}

export function loadRequestOf(given: unknown[]): LoadRequest {
  const [model, rest] = modelAndOptions(given);
  const options = optionsOf<SessionOptions>(rest);
  checkChoices(options);
  const { numThreads = 0 } = env.wasm;
  return {
    model,
    externalData: (options.externalData ?? []).map((file) =>
      typeof file === 'string' ? { path: file, data: file } : { path: file.path, data: file.data },
    ),
    sizes: sizesOf(options),
    threads:
      Number.isInteger(numThreads) && numThreads > 0
        ? Math.min(numThreads, MAX_THREADS)
        : undefined,
  };
}
