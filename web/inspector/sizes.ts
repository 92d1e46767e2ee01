import type { Dimension, InputSpec, TensorType } from 'stridewise';

export type Ports = Record<string, TensorType>;

/** What the visitor has set. */
export interface Settings {
  /** By the name of a dimension. */
  dimensions: Map<string, Dimension>;
  /** By the name of an input. */
  shapes: Map<string, Dimension[]>;
  /** By the name of an input: one for each element, or one for all. */
  values: Map<string, number[]>;
}

const MOST_TYPED_VALUES = 16;

export const dimensionNames = (inputs: Ports): string[] => [
  ...new Set(
    Object.values(inputs).flatMap(
      ({ shape }) => shape?.filter((size) => typeof size === 'string') ?? [],
    ),
  ),
];

/** Whether some size is neither known nor named, so that only a whole shape can set it. */
export const hasNamelessSize = ({ shape }: TensorType): boolean =>
  shape?.some((size) => typeof size === 'object') ?? true;

export const isFloat = ({ dtype }: TensorType): boolean => dtype.includes('float');

/** Whether the input may be a rate, a flag, a scale or a few tokens, where zeros may not do. */
export function isSmall(type: TensorType): boolean {
  if (!type.shape) return !isFloat(type);
  const known = type.shape.filter((size) => typeof size === 'number');
  const fits = known.reduce((product, size) => product * size, 1) <= MOST_TYPED_VALUES;
  return fits && (type.shape.length - known.length <= 1 || !isFloat(type));
}

export function applySizes(
  inputs: Ports,
  { dimensions, shapes }: Settings,
): Record<string, InputSpec> {
  return Object.fromEntries(
    Object.entries(inputs).map(([name, { shape }]) => {
      const sizes = (shapes.get(name) ?? shape)?.map((size) =>
        typeof size === 'string' ? (dimensions.get(size) ?? size) : size,
      );
      return [name, { shape: sizes ?? null }];
    }),
  );
}
