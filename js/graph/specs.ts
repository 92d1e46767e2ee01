// The declared types of a graph's inputs.

import { dtypeCode, integer, listOf, readOptions, record, refuse } from '../base/arguments.js';
import { DimTag } from '../base/constants.generated.js';
import type { DType } from '../base/dtypes.js';
import { show } from '../base/errors.js';
import { about } from '../runtime/call.js';
import { fields, optional, type Attribute, type Fields } from '../runtime/message.js';
import type { Dimension, TensorType } from '../tensor/type.js';

/** The declared type of an input. */
export interface InputSpec {
  /** Default: float32, or in `withInputs` the input's present dtype. */
  dtype?: DType;
  /** Default: an unknown rank, or in `withInputs` the input's present shape. */
  shape?: readonly (Dimension | { min?: number; max?: number })[] | null;
}

function encodeDimension(role: string, size: unknown): Fields {
  const count = (value: unknown): number => {
    const checked = integer(role, value);
    return checked >= 0 ? checked : refuse(role, 'at least 0', value, 'shape');
  };
  if (size === '') refuse(role, 'a name with some text', size);
  if (typeof size === 'string') return fields(DimTag.Named, size);
  if (typeof size !== 'object') return fields(DimTag.Known, count(size));
  const bounds: { min?: unknown; max?: unknown } = size ?? {};
  const { min = 0, max = Infinity } = readOptions(bounds, ['min', 'max']);
  const [low, high] = [count(min), max === Infinity ? Infinity : count(max)];
  if (low > high) refuse(`the max of ${role}`, `at least its min, ${String(low)}`, high, 'shape');
  return fields(DimTag.Bounded, low, high);
}

/** Names with types, as `readType` in bindings/message.h takes them. */
export function encodeSpecs(
  specs: unknown,
  defaults: (name: string) => TensorType | undefined = () => undefined,
): { names: string[]; encoded: Attribute } {
  const entries = Object.entries(record('the inputs', specs));
  const encoded = entries.map(([name, spec]) => {
    const input = `input ${show(name)}`;
    const fallback = defaults(name) ?? { dtype: 'float32', shape: null };
    const members = record(input, spec);
    const given = about('input', name, () => readOptions(members, ['dtype', 'shape']));
    const { dtype = fallback.dtype, shape = fallback.shape } = given;
    const readSize = (size: unknown): Fields => encodeDimension(`a size of ${input}`, size);
    const sizes = shape === null ? undefined : listOf(`the shape of ${input}`, shape, readSize);
    return fields(
      name,
      about('input', name, () => dtypeCode(dtype)),
      optional(sizes),
    );
  });
  return { names: entries.map(([name]) => name), encoded };
}
