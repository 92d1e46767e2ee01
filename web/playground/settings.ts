// What the playground's controls say, as the worker gets it.

export interface IndexSettings {
  operator: 'index';
  expression: string;
}

export interface GatherSettings {
  operator: 'gather';
  pattern: 'ripple' | 'glass' | 'sort';
  axis: number;
  amount: number;
}

export interface ReduceSettings {
  operator: 'reduce';
  op: 'mean' | 'max' | 'min';
  /** Neighbours, in order. */
  axes: number[];
}

export interface SliceSettings {
  operator: 'slice';
  lower: number[];
  upper: number[];
  strides: number[];
}

export interface SelectSettings {
  operator: 'select';
  threshold: number;
  otherwise: 'dimmed' | 'flipped' | 'clear';
}

export type Settings =
  IndexSettings | GatherSettings | ReduceSettings | SliceSettings | SelectSettings;
