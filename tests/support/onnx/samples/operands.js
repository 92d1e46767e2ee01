// The operands of samples, each a `{ dtype, shape, values }`, and other parts of their rows.

const sizeOf = (shape) => shape.reduce((product, size) => product * size, 1);
const filled = (dtype, shape, entry) => ({
  dtype,
  shape,
  values: Array.from({ length: sizeOf(shape) }, (_, i) => entry(i)),
});

export const real = (...shape) =>
  filled('float32', shape, (i) => 2 * Math.sin(3 * i + shape.length));
export const positive = (...shape) => filled('float32', shape, (i) => 1.5 + Math.sin(5 * i));
export const flags = (...shape) => filled('bool', shape, (i) => (i + shape.length) % 3 !== 0);
export const whole = (dtype, ...shape) => filled(dtype, shape, (i) => 1 + ((i * 7) % 11));
export const table = (shape, values) => ({ dtype: 'int64', shape, values });
export const ints = (...values) => table([values.length], values);
export const floats = (...values) => ({ dtype: 'float32', shape: [values.length], values });
export const scalar = (dtype, number) => ({ dtype, shape: [], values: [number] });
export const float = (number) => ({ float: number });

export const x = real(2, 3, 4);
export const image = real(1, 4, 5, 6);
export const each = (names, ...rest) => names.split(' ').map((name) => [name, ...rest]);
