import type { InputSpec, TensorType } from 'stridewise';

export type Ports = Record<string, TensorType>;

/** What the user has set. */
export interface Sizes {
  /** By the name of a dimension. */
  dimensions: Map<string, number>;
  /** By the name of an input. */
  shapes: Map<string, number[]>;
}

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

export function applySizes(
  inputs: Ports,
  { dimensions, shapes }: Sizes,
): Record<string, InputSpec> {
  return Object.fromEntries(
    Object.entries(inputs).map(([name, { shape }]) => {
      const named = shape?.map((size) =>
        typeof size === 'string' ? (dimensions.get(size) ?? size) : size,
      );
      return [name, { shape: shapes.get(name) ?? named ?? null }];
    }),
  );
}
