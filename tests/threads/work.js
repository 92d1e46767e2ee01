// Large work of each kind that threads share, for Node and for pages.

const wave = (sw, shape) => {
  const length = shape.reduce((a, b) => a * b);
  // Math.sin may differ between engines.
  const values = Float32Array.from({ length }, (_, i) => ((i * 7919) % 2003) / 1001 - 1);
  return sw.tensor(values, { shape });
};

function hash(tensor) {
  const { buffer } = tensor.toTypedArray();
  return new Uint8Array(buffer).reduce((sum, byte) => (Math.imul(sum, 31) + byte) | 0, 0);
}

/** A hash of the bits of each result. `products` are those that relaxed SIMD may change. */
export const hashes = (sw) =>
  sw.scope(() => {
    const x = wave(sw, [601, 515]);
    const row = x.at(3);
    const order = sw.argsort(x, { axis: 1 });
    const image = wave(sw, [201, 203, 3]);
    const products = [
      sw.matmul(x.at(':130'), x.transpose()),
      sw.matmul(x, row),
      sw.matmul(row, x.transpose().copy()),
    ];
    const others = [
      ...[x.sum(), x.sum(0), x.std(1), x.max(0), x.argmax(1), x.cumsum(1)],
      ...[x.softmax(), sw.layerNorm(x), x.tanh(), x.add(row), sw.where(x.greater(0), x, row)],
      ...[
        x.transpose().copy(),
        x.astype('float16').astype('float64'),
        sw.gatherElements(x, order, { axis: 1 }),
      ],
      sw.resize(image, [310, 333]),
    ];
    return { products: products.map(hash), others: others.map(hash) };
  });

/** A product that is large enough to start the workers. Each element is 512. */
export const largeProduct = (sw) =>
  sw.scope(() => {
    const ones = sw.ones([512, 512]);
    return sw.matmul(ones, ones).mean().item();
  });

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Starts the workers, and waits for them all. */
export async function withAllWorkers(sw) {
  largeProduct(sw);
  while (sw.engine().workers < sw.engine().threads - 1) await pause(5);
}

/** 2⁻²⁴ if a product is added before it is rounded, and otherwise 0. */
export const fusedRest = (sw) => {
  const factor = 1 + 2 ** -12;
  const right = sw.tensor([[-1 - 2 ** -11], [factor]]).broadcastTo([2, 16]);
  return sw
    .matmul(sw.tensor([[1, factor]]).broadcastTo([2, 2]), right)
    .at(0, 0)
    .item();
};
