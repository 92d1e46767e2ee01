// Checked as an ES module, as CommonJS and as a bundler's input.
import * as sw from 'stridewise';

export async function use(): Promise<readonly number[]> {
  await sw.init({ maxBytes: 2 ** 28 });
  const x: sw.Tensor = sw.tensor([1, 2, 3]);
  // @ts-expect-error: there is no such dtype
  x.astype('float8');
  // @ts-expect-error: the option is `axis`
  sw.sum(x, { dim: 0 });
  return x.at('::-1').sum({ axis: 0 }).shape;
}
