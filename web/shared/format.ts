import type { MemoryUse } from 'stridewise';

export const formatNumber = (value: number): string => value.toLocaleString('en');

/** As in `1 node` and `1,200 nodes`. */
export const formatCount = (count: number, noun: string): string =>
  `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;

const threeDigits = (value: number): string =>
  value.toLocaleString('en', { maximumSignificantDigits: 3 });

/** A dash stands for a time that the clock did not notice. */
export function formatTime(ms: number): string {
  if (ms === 0) return '–';
  if (ms < 0.9995) return `${threeDigits(ms * 1000)} µs`;
  return ms < 999.5 ? `${threeDigits(ms)} ms` : `${threeDigits(ms / 1000)} s`;
}

/** As in `1:05`. */
export const formatClock = (seconds: number): string =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;

export function formatBytes(bytes: number): string {
  if (bytes < 1e3) return formatCount(bytes, 'byte');
  return bytes < 1e6 ? `${threeDigits(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export const formatMemory = ({ tensors, bytes }: MemoryUse): string =>
  `sw.memory(): ${formatCount(tensors, 'handle')}, ${formatBytes(bytes)}`;

export const formatList = (list: readonly unknown[]): string => `[${list.join(', ')}]`;

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);
