// The operator workloads. Each library maps a row's `op` to its own best way of doing it.
/** @import { DType, InputSpec, Row } from '../types.js' */
import { PLAIN } from '../libraries/index.js';

/** @typedef {(shape: number[], more?: Partial<InputSpec>) => InputSpec} Spec */
/** @type {(dtype: DType) => Spec} */
const typed = (dtype) => (shape, more) => ({ shape, dtype, ...more });
export const f32 = typed('float32');
export const u8 = typed('uint8');
const f64 = typed('float64');
const i32 = typed('int32');
const mask = typed('bool');
const unaligned = { unaligned: true };

/** How far a float sum may be from the same sum in float64. */
const ROUNDING = 1e-5;

/** @param {InputSpec} x */
const describe = (x) =>
  `${x.dtype === 'float32' ? '' : `${x.dtype} `}[${x.shape}]${x.unaligned ? ' view' : ''}`;

/** @type {(op: string, label: string, inputs: InputSpec[], more?: Partial<Row>) => Row} */
const row = (op, label, inputs, more) => ({
  name: `${label} ${describe(inputs[0])}`,
  op,
  inputs,
  ...more,
});

/** @type {(x: InputSpec, axis: number) => Row} */
const gather = (x, axis) =>
  row(
    'gatherElements',
    `gatherElements axis ${axis}`,
    [x, i32(x.shape, { range: [0, x.shape[axis]] })],
    { params: { axis } },
  );

/** @type {(x: InputSpec, count: number) => Row} */
const take = (x, count) =>
  row('take', `at(${count} ids)`, [x, i32([count], { range: [0, x.shape[0]] })], { sparse: true });

/** @type {(x: InputSpec) => Row} */
const compress = (x) => row('compress', 'at(mask)', [x, mask(x.shape)]);

/**
 * @param {InputSpec} x of rank 3
 * @param {string} index a slice for each axis, with no negative bounds
 */
function slice(x, index) {
  const slices = index.split(', ').map((item, axis) => {
    const [start, stop, step = 1] = item.split(':').map((n) => (n ? Number(n) : undefined));
    const last = x.shape[axis] - 1;
    const first = start ?? (step > 0 ? 0 : last);
    const count = Math.ceil(((stop ?? (step > 0 ? last + 1 : -1)) - first) / step);
    return { first, step, count };
  });
  return row('slice', `at('${index}')`, [x], { params: { index, slices }, sparse: true });
}

/** @type {(kind: 'sum' | 'mean' | 'max', x: InputSpec, axes?: number[]) => Row} */
function reduce(kind, x, axes) {
  const rounds = kind !== 'max' && x.dtype.startsWith('float');
  // Positive terms keep a sum far from zero, where a relative error means something.
  const input = rounds ? { ...x, range: /** @type {[number, number]} */ ([0, 1]) } : x;
  const label = axes ? `${axes.length > 1 ? 'axes' : 'axis'} ${axes}` : 'all';
  return row('reduce', `${kind} ${label}`, [input], {
    params: { kind, axes },
    tolerance: rounds ? ROUNDING : undefined,
  });
}

/** @type {(x: InputSpec, axis: number) => Row} */
const argmax = (x, axis) => row('argmax', `argmax axis ${axis}`, [x], { params: { axis } });

/** @type {(x: InputSpec) => Row} */
const where = (x) => ({ ...row('where', 'where', [x]), inputs: [mask(x.shape), x, x] });

/** An attention mask: one condition for every head, and a scalar elsewhere. @param {InputSpec} x */
const maskedFill = (x) => ({
  ...row('maskedFill', 'where broadcast', [x], { params: { fill: -10000 } }),
  inputs: [mask([1, 1, ...x.shape.slice(2)]), x],
});

/** @type {(x: InputSpec) => Row} */
const softmax = (x) => row('softmax', 'softmax', [x], { tolerance: ROUNDING });

/** @type {(x: InputSpec, k: number) => Row} */
const topk = (x, k) => row('topk', `topk ${k}`, [x], { params: { k } });

/** @type {(x: InputSpec) => Row} */
const channelsFirst = (x) => row('channelsFirst', 'transpose 2,0,1', [x]);

/** @type {(x: InputSpec) => Row} */
const addRow = (x) => row('add', 'add a row to', [x, { ...x, shape: x.shape.slice(-1) }]);

/** @type {(m: number, k: number, n: number) => Row} */
const matmul = (m, k, n) => ({
  name: `matmul [${m},${k}] [${k},${n}]`,
  op: 'matmul',
  inputs: [f32([m, k]), f32([k, n])],
  arithmetic: { kind: 'float', operations: 2 * m * k * n },
  tolerance: ROUNDING,
});

export const core = [
  gather(f32([512, 2048]), 1),
  gather(f32([2048, 512]), 0),
  take(f32([30522, 384]), 512),
  compress(f32([2 ** 20])),
  slice(u8([1080, 1920, 4]), '100:700, ::-1, :3'),
  slice(f32([64, 128, 128]), ':, ::2, ::2'),
  reduce('sum', f32([2 ** 20])),
  reduce('sum', f32([1024, 1024]), [1]),
  reduce('mean', f32([8, 512, 384]), [1]),
  reduce('sum', f32([8, 64, 56, 56]), [0, 2, 3]),
  reduce('max', f32([1, 80, 8400]), [1]),
  argmax(f32([8, 151936]), 1),
  argmax(f32([21, 256, 256]), 0),
  where(f32([2 ** 20])),
  maskedFill(f32([1, 4, 512, 512])),
];

export const companions = [
  softmax(f32([8, 151936])),
  topk(f32([1, 151936]), 50),
  channelsFirst(f32([640, 640, 3])),
  addRow(f32([512, 1536])),
  matmul(128, 384, 1536),
  // This row measures the cost of calling a library, which a plain loop does not have.
  row('add', 'add and dispose', [f32([16]), f32([16])], { unranked: PLAIN }),
];

export const products = [matmul(1024, 1024, 1024), matmul(512, 768, 3072)];

export const streaming = [
  reduce('sum', f32([2 ** 20])),
  reduce('max', f32([2 ** 20])),
  where(f32([2 ** 20])),
  row('copy', 'copy', [f32([2 ** 20])]),
];

export const chain = row('chain', 'ten elementwise operators', [f32([2 ** 22])]);

export const odd = [
  // Lengths that are no multiple of a vector or a tile
  gather(f32([509, 2039]), 1),
  take(f32([5003, 97]), 1021),
  slice(f32([61, 127, 131]), ':, 1::2, ::3'),
  reduce('sum', f32([33331, 31]), [1]),
  reduce('mean', f32([7, 509, 383]), [1]),
  reduce('sum', f32([7, 61, 55, 57]), [0, 2, 3]),
  argmax(f32([19, 251, 253]), 0),
  maskedFill(f32([1, 3, 509, 511])),
  softmax(f32([1531, 127])),
  matmul(127, 383, 1531),
  // Views whose rows are neither aligned nor adjacent
  gather(f32([2039, 509], unaligned), 0),
  compress(f32([1000003], unaligned)),
  reduce('max', f32([1, 79, 8401], unaligned), [1]),
  argmax(f32([7, 151933], unaligned), 1),
  where(f32([1021, 1021], unaligned)),
  addRow(f32([509, 1531], unaligned)),
  // Ten times the size
  gather(f32([5120, 2048]), 1),
  slice(f32([640, 128, 128]), ':, ::2, ::2'),
  reduce('sum', f32([10 * 2 ** 20])),
  reduce('mean', f32([80, 512, 384]), [1]),
  argmax(f32([80, 151936]), 1),
  where(f32([10 * 2 ** 20])),
  topk(f32([10, 151936]), 50),
  // Other dtypes
  reduce('max', u8([1080, 1920, 3]), [2]),
  argmax(u8([21, 256, 256]), 0),
  where(u8([2 ** 20])),
  channelsFirst(u8([480, 641, 3])),
  reduce('sum', i32([1024, 1024]), [1]),
  compress(i32([2 ** 20])),
  argmax(i32([8, 151936]), 1),
  reduce('sum', f64([1024, 1024]), [0]),
  gather(f64([512, 2048]), 1),
  where(f64([2 ** 20])),
];

export const everyday = [
  row('searchsorted', 'searchsorted 65536 values in', [
    f32([2 ** 16], { ascending: true }),
    f32([2 ** 16]),
  ]),
  row('log10', 'log10', [f32([80, 3000], { range: [1e-3, 10] })], { tolerance: ROUNDING }),
];
