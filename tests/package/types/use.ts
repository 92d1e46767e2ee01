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

export function dtypes(unknown: sw.Tensor, model: sw.Graph): unknown[] {
  const x = sw.zeros([3]);
  x.view().set([1, 2, 3]);
  unknown.view().set([1, 2, 3]);
  const floats: Float32Array[] = [
    unknown.toTypedArray(new Float32Array(3)),
    x.exp().T.toTypedArray(),
  ];
  const stated: sw.Tensor<'float32'> = unknown;
  const ids = sw.tensor(BigInt64Array.of(1n));
  const numbers: number[] = [
    x.sum(0).item() * 2,
    stated.item() * 2,
    unknown.softmax(-1).max().item() * 2,
    unknown.argmax().item() * 2,
    ids.divide(2).item() * 2,
    sw.arange(3).add(0.5).item() * 2,
    sw.tensor(new Uint8ClampedArray(1)).item() * 2,
    x.resize([4, 4], { letterbox: true }).scale,
    ...x
      .topk(1)
      .values.toArray()
      .map((value) => value * 2),
    ...sw
      .tensor([[1]])
      .toArray()
      .map((row) => row.length),
    ...x,
    x.T.item(),
  ];
  const bigints: bigint[] = [
    ids.add(1).item(),
    sw.arange(1, 3).sum().item(),
    sw.arange(3, { dtype: 'int16' }).sum().item(),
    sw.concat([ids, ids]).at(0).item(),
    sw.ones([1], { dtype: 'uint64' }).item(),
  ];
  const fitted = (options: sw.ResizeOptions) => x.resize([4, 4], options);
  const truth: boolean = x.greater(0).any().item();
  let state = sw.zeros([2]);
  for (const frame of [x, x].map(sw.sum)) state = model.run({ frame, state }).next;
  // @ts-expect-error: it is a bigint
  const wrong: number = ids.item();
  // @ts-expect-error: it may be a bigint
  const unsure: number = unknown.item();
  return [floats, numbers, bigints, fitted, truth, wrong, unsure];
}
