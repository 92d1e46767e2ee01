// The boxes that set the sizes of a model's inputs, and the values of its small ones.
import type { Dimension, TensorType } from 'stridewise';
import { parseInteger, readBox, refuseText, splitList } from '../shared/boxes.js';
import { element, find } from '../shared/dom.js';
import { formatCount } from '../shared/format.js';
import { recall, remember } from '../shared/remember.js';
import { formatDimension } from './ports.js';
import {
  dimensionNames,
  hasNamelessSize,
  isFloat,
  isSmall,
  type Ports,
  type Settings,
} from './sizes.js';

const MOST_SIZE = 2 ** 31 - 1;

function parseSize(text: string): number {
  if (!/^\d+$/.test(text)) refuseText(text, 'a size');
  if (Number(text) > MOST_SIZE) throw new Error(`“${text}” is too large.`);
  return Number(text);
}

/** A `?`, or the size as the model declares it, leaves that size as it is. */
function parseShape(text: string, declared: TensorType['shape']): Dimension[] {
  const items = splitList(text);
  const sizes = items.map((item, axis) => {
    const size = declared?.[axis] ?? null;
    if (item === '?' || item === formatDimension(size)) return size;
    const given = parseSize(item);
    if (typeof size !== 'number') return given;
    throw new Error(`the model fixes axis ${axis} at ${size}, not ${given}.`);
  });
  if (declared && sizes.length !== declared.length) {
    throw new Error(`it takes ${formatCount(declared.length, 'size')}, not ${sizes.length}.`);
  }
  return sizes;
}

function parseValue(text: string, type: TensorType): number {
  if (type.dtype === 'bool') {
    const place = ['false', 'true', '0', '1'].indexOf(text.toLowerCase());
    return place < 0 ? refuseText(text, 'true or false') : place % 2;
  }
  if (!isFloat(type)) return parseInteger(text);
  return text && Number.isFinite(Number(text)) ? Number(text) : refuseText(text, 'a number');
}

/** What was typed comes back with the same model, as after a reload. */
function keepTexts(form: HTMLElement, modelId: string): void {
  const boxes = [...form.querySelectorAll('input')];
  const [id, ...texts] = recall('inspector.boxes')?.split('\n') ?? [];
  if (id === modelId) boxes.forEach((box, i) => (box.value = texts[i] ?? ''));
  form.oninput = () =>
    remember('inspector.boxes', [modelId, ...boxes.map(({ value }) => value)].join('\n'));
}

/** Gives the form its boxes, and a function that reads them or throws a `BoxError`. */
export function showInputBoxes(form: HTMLElement, inputs: Ports, modelId: string): () => Settings {
  const boxes = find(form, '.boxes');
  boxes.replaceChildren();

  /** Gives a function that reads the box, as no entry or one. */
  function addBox<T>(
    name: string,
    label: string,
    properties: Partial<HTMLInputElement>,
    parse: (text: string) => T,
  ): () => [string, T][] {
    // The boxes have no `name`: one from a model file could shadow a property of the form.
    const box = element('input', { type: 'text', className: 'mono', ...properties });
    boxes.append(element('label', { className: 'field' }, element('span', {}, label), box));
    return () => (box.value.trim() ? [[name, readBox(box, parse)]] : []);
  }

  const ports = Object.entries(inputs);
  const dimensions = dimensionNames(inputs).map((name) =>
    addBox(name, name, { inputMode: 'numeric', placeholder: '?' }, (text) =>
      text === '?' ? name : parseSize(text),
    ),
  );
  const shapes = ports
    .filter(([, type]) => hasNamelessSize(type))
    .map(([name, { shape }]) => {
      const placeholder = shape?.map(formatDimension).join(', ') ?? 'as in 1, 3, 224, 224';
      return addBox(name, `Shape of ${name}`, { placeholder }, (text) => parseShape(text, shape));
    });
  const values = ports
    .filter(([, type]) => isSmall(type))
    .map(([name, type]) =>
      addBox(name, `Value of ${name}`, { placeholder: '0' }, (text) =>
        splitList(text).map((item) => parseValue(item, type)),
      ),
    );
  keepTexts(form, modelId);
  form.hidden = boxes.childElementCount === 0;

  const read = <T>(readers: (() => [string, T][])[]): Map<string, T> =>
    new Map(readers.flatMap((reader) => reader()));
  return () => ({ dimensions: read(dimensions), shapes: read(shapes), values: read(values) });
}
