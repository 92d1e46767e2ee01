// The model's inputs and outputs, and the boxes that set their sizes.
import type { Dimension, TensorType } from 'stridewise';
import { element, find } from '../shared/dom.js';
import { parseList } from '../shared/format.js';
import { dimensionNames, hasNamelessSize, type Ports, type Sizes } from './sizes.js';

function formatDimension(size: Dimension): string {
  if (size === null) return '?';
  if (typeof size !== 'object') return String(size);
  return `${size.min}..${size.max === Infinity ? '' : size.max}`;
}

/** As in `float32 [batch, 384]`, with the open sizes coloured. */
export function typeElement({ dtype, shape }: TensorType): HTMLElement {
  const sizes = shape?.flatMap((size, axis) => [
    axis > 0 ? ', ' : '',
    element('span', { className: typeof size === 'number' ? '' : 'open' }, formatDimension(size)),
  ]);
  const dtypeElement = element('span', { className: 'dtype' }, dtype);
  return element('span', { className: 'type' }, dtypeElement, ' [', ...(sizes ?? ['…']), ']');
}

export function showPorts(list: HTMLElement, ports: Ports): void {
  list.replaceChildren();
  for (const [name, type] of Object.entries(ports)) {
    list.append(element('dt', {}, name), element('dd', {}, typeElement(type)));
  }
}

/** Gives the form a box for each open size of these inputs, and a function that reads them. */
export function showSizeBoxes(form: HTMLElement, inputs: Ports): () => Sizes {
  const boxes = find(form, '.boxes');
  boxes.replaceChildren();
  // The boxes have no `name`: one from a model file could shadow a property of the form.
  const addBox = (label: string, properties: Partial<HTMLInputElement>): HTMLInputElement => {
    const box = element('input', { className: 'mono', ...properties });
    boxes.append(element('label', { className: 'field' }, element('span', {}, label), box));
    return box;
  };
  const dimensions = dimensionNames(inputs).map(
    (name) => [name, addBox(name, { type: 'number', min: '0', placeholder: 'any' })] as const,
  );
  const shapes = Object.entries(inputs)
    .filter(([, type]) => hasNamelessSize(type))
    .map(([name, { shape }]) => {
      const placeholder = shape?.map(formatDimension).join(', ') ?? 'any';
      return [name, addBox(`Shape of ${name}`, { type: 'text', placeholder })] as const;
    });
  form.hidden = boxes.childElementCount === 0;

  const read = <T>(named: typeof shapes, parse: (text: string) => T): Map<string, T> =>
    new Map(
      named.filter(([, box]) => box.value.trim()).map(([name, box]) => [name, parse(box.value)]),
    );
  return () => ({ dimensions: read(dimensions, Number), shapes: read(shapes, parseList) });
}
