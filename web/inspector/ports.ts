// The model's inputs and outputs.
import type { Dimension, TensorType } from 'stridewise';
import { element } from '../shared/dom.js';

export function formatDimension(size: Dimension): string {
  if (size === null) return '?';
  if (typeof size !== 'object') return String(size);
  return `${size.min}..${size.max === Infinity ? '' : size.max}`;
}

/** As in `float32 [batch, 384]`, with the open sizes coloured. */
export function typeElement({ dtype, shape, sequence, optional }: TensorType): HTMLElement {
  const sizes = shape?.flatMap((size, axis) => [
    axis > 0 ? ', ' : '',
    element('span', { className: typeof size === 'number' ? '' : 'open' }, formatDimension(size)),
  ]);
  const kind = `${optional ? 'optional ' : ''}${sequence ? 'sequence of ' : ''}${dtype}`;
  const dtypeElement = element('span', { className: 'dtype' }, kind);
  return element('span', { className: 'type' }, dtypeElement, ' [', ...(sizes ?? ['…']), ']');
}

export function showPorts(list: HTMLElement, ports: [string, TensorType][]): void {
  list.replaceChildren();
  for (const [name, type] of ports) {
    list.append(element('dt', {}, name), element('dd', {}, typeElement(type)));
  }
}

export function showMetadata(list: HTMLElement, entries: [string, string][]): void {
  list.replaceChildren();
  for (const [key, text] of entries) {
    list.append(element('dt', {}, key), element('dd', { className: 'hint' }, text));
  }
}
