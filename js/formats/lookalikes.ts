// Names what users are often given in place of the file that they asked for.

import { showLocation, TensorError, type ErrorCode } from '../base/errors.js';
import { readRange, type OpenedFile, type Source } from '../base/source.js';
import { attributed } from '../runtime/call.js';

const SNIFFED_BYTES = 512;

type Signatures = readonly (readonly [start: RegExp, kind: string, advice?: string])[];

/** These count only in a file that begins as text. */
const TEXTS: Signatures = [
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer', 'run `git lfs pull`'],
  [/^<(!doctype|!--|html|head|body|meta|title|script|h1|div|p>|a href)/i, 'an HTML page'],
  [/^<(\?xml|Error>)/, "XML, such as a server's error"],
  [/^(\[\s*)?\{\s*("[^"]*"\s*:|\}\s*$)/, "JSON, such as a server's error"],
  [
    /^([1-5]\d\d:? )?([A-Z][a-z]+ )*([Nn]ot [Ff]ound|Forbidden|Unauthorized|[Dd]enied)/,
    "a server's error",
  ],
];

/* eslint-disable no-control-regex -- these are bytes */
const BINARIES: Signatures = [
  [/^\x1f\x8b\x08/, 'compressed with gzip', 'unpack it, or serve it with Content-Encoding: gzip'],
  [/^PK(\x03\x04|\x05\x06)/, 'a zip archive, such as an .npz file or a PyTorch checkpoint'],
  [/^[^]{4}ORTM/, 'in the .ort format', 'use the .onnx file that it was made from'],
  [/^[^]{4}TFL3/, 'a TFLite model'],
  [/^GGUF/, 'a GGUF model'],
  [/^[^]{4}\0{4}\{/, 'a safetensors file'],
  [/^\x93NUMPY/, 'an .npy file'],
];
const NOT_TEXT = /[\0-\x08\x0e-\x1f]/;
/* eslint-enable no-control-regex */

function startOf(file: Source): string {
  return String.fromCharCode(...readRange(file, 0, SNIFFED_BYTES));
}

function textKind(start: string): Signatures[number] | undefined {
  const text = start.replace(/^(\xef\xbb\xbf)?\s*/, '');
  return NOT_TEXT.test(text) ? undefined : TEXTS.find(([pattern]) => pattern.test(text));
}

function mistaken(name: string, [, kind, advice]: Signatures[number], expected: string): string {
  return `${name} is ${kind}, not ${expected}${advice ? `: ${advice}` : ''}`;
}

/** Any bytes are valid weights, so there only text that was plainly served in their place is refused. */
export function refuseText(name: string, file: Source): void {
  const kind = textKind(startOf(file));
  if (kind) throw new TensorError('model', mistaken(name, kind, 'weights'));
}

/** Gives what `read` does. If that fails, the error names the file, and what it is instead. */
export function explainingFailure<T>(
  file: OpenedFile,
  expected: string,
  code: ErrorCode,
  read: () => T,
): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof TensorError)) throw error;
    const name = showLocation(file.location ?? '');
    const start = startOf(file);
    const kind = textKind(start) ?? BINARIES.find(([pattern]) => pattern.test(start));
    if (kind && !kind[1].includes(expected)) {
      throw new TensorError(code, mistaken(name || 'the file', kind, expected));
    }
    throw name ? attributed(name, error) : error;
  }
}
