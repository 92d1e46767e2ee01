import type { DType, Scalar } from '../base/dtypes.js';
import { showList, TensorError } from '../base/errors.js';
import { Resource } from '../runtime/resource.js';
import { typeOf, type Tensor } from '../tensor/tensor.js';
import { showShape } from '../tensor/type.js';
import { elementAt, locate } from './from-heap.js';

// As NumPy's defaults.
const MOST_UNELIDED = 1000;
const EDGE_ITEMS = 3;
const LINE_WIDTH = 75;

/** A high rank would still print without end, so then only the first and last of each axis show. */
const MOST_PRINTED = 20_000;

const ELLIPSIS = '...';

type Cells = string | Cells[];

function isNearestHalf(half: number, value: number): boolean {
  // Just below a power of two the spacing is that of the smaller exponent.
  const exponent = Math.max(Math.floor(Math.log2(Math.abs(value))), -14);
  return Math.abs(value - half) < 2 ** (exponent - 11);
}

/** The fewest digits that give the same element back. */
function formatElement(value: Scalar, dtype: DType): string {
  if (Object.is(value, -0)) return '-0';
  if (typeof value !== 'number' || Number.isSafeInteger(value)) return String(value);
  if (dtype === 'float64') return String(value);
  for (let digits = 1; digits <= 9; digits++) {
    const short = Number(value.toPrecision(digits));
    const isSame = dtype === 'float16' ? isNearestHalf(value, short) : Math.fround(short) === value;
    if (isSame) return String(short);
  }
  return String(value);
}

function edgeItemsFor(tensor: Tensor): number {
  if (tensor.size <= MOST_UNELIDED) return Infinity;
  const printed = tensor.shape.reduce((count, size) => count * Math.min(size, 2 * EDGE_ITEMS), 1);
  return printed <= MOST_PRINTED ? EDGE_ITEMS : 1;
}

function formatElements(tensor: Tensor): string {
  const { shape, dtype } = tensor;
  const edge = edgeItemsFor(tensor);
  let width = 0;

  const collect = (axis: number, position: number): Cells => {
    if (axis === shape.length) {
      const cell = formatElement(elementAt(tensor, position), dtype);
      width = Math.max(width, cell.length);
      return cell;
    }
    const size = shape[axis];
    const cells: Cells[] = [];
    for (let i = 0; i < size; i++) {
      if (i === edge && size > 2 * edge) {
        cells.push(ELLIPSIS);
        i = size - edge;
      }
      cells.push(collect(axis + 1, position * size + i));
    }
    return cells;
  };

  const layOut = (cells: Cells, depth: number): string => {
    if (typeof cells === 'string') return cells === ELLIPSIS ? cells : cells.padStart(width);
    const indent = ' '.repeat(depth + 1);
    const innerAxes = shape.length - depth - 1;
    const perLine = innerAxes > 0 ? 1 : Math.max(Math.floor((LINE_WIDTH - depth) / (width + 2)), 1);
    const lineBreak = `,${'\n'.repeat(Math.max(innerAxes, 1))}${indent}`;
    const parts = cells.map((cell, i) => {
      const separator = i % perLine === 0 ? lineBreak : ', ';
      return (i === 0 ? '' : separator) + layOut(cell, depth + 1);
    });
    return `[${parts.join('')}]`;
  };

  return layOut(collect(0, 0), 0);
}

/** The dtype, the shape and the elements, elided as NumPy does. Printing never throws. */
export function format(tensor: Tensor): string {
  try {
    if (!Resource.handleOf(tensor)) return 'Tensor (disposed)';
  } catch {
    return 'Tensor (a clone or a proxy, which cannot be used)';
  }
  const { dtype, shape } = typeOf(tensor);
  try {
    locate(tensor);
  } catch (error) {
    if (error instanceof TensorError) return `Tensor ${dtype} ${showShape(shape)} (symbolic)`;
    throw error;
  }
  const elements = tensor.size === 0 ? '[]' : formatElements(tensor);
  return `Tensor ${dtype} ${showList(tensor.shape)}\n${elements}`;
}
