// What the inspector shows before it is given a file: a transformer block, spelt out in small
// operators as an exporter would write it.
import * as sw from 'stridewise';

const [HEADS, HEAD_WIDTH] = [6, 64];
const WIDTH = HEADS * HEAD_WIDTH;

let seed = 0;

function weights(...shape: number[]): sw.Tensor {
  const count = shape.reduce((product, size) => product * size);
  return sw.arange(count).add(++seed).sin().divide(WIDTH).reshape(shape);
}

const dense = (x: sw.Tensor, from: number, to: number): sw.Tensor =>
  x.matmul(weights(from, to)).add(weights(to));

function layerNorm(x: sw.Tensor): sw.Tensor {
  const mean = (y: sw.Tensor): sw.Tensor => y.mean({ axis: -1, keepdims: true });
  const centred = x.subtract(mean(x));
  const deviation = mean(centred.multiply(centred)).add(1e-5).sqrt();
  return centred.divide(deviation).multiply(weights(WIDTH)).add(weights(WIDTH));
}

const gelu = (x: sw.Tensor): sw.Tensor =>
  x.multiply(x.divide(Math.SQRT2).erf().add(1)).multiply(0.5);

function attention(x: sw.Tensor): sw.Tensor {
  const heads = (perm: number[]): sw.Tensor => {
    const shape = sw.concat([
      x.shapeOf().at(':2'),
      BigInt64Array.from([HEADS, HEAD_WIDTH], BigInt),
    ]);
    return dense(x, WIDTH, WIDTH).reshape(shape).transpose(perm);
  };
  const scores = heads([0, 2, 1, 3]).matmul(heads([0, 2, 3, 1]));
  const mixed = scores
    .divide(Math.sqrt(HEAD_WIDTH))
    .softmax()
    .matmul(heads([0, 2, 1, 3]));
  return dense(mixed.transpose([0, 2, 1, 3]).reshape(x.shapeOf()), WIDTH, WIDTH);
}

export function exampleGraph(optimize: boolean): sw.Graph {
  return sw.graph(
    { embeddings: { dtype: 'float32', shape: ['batch', 'tokens', WIDTH] } },
    ({ embeddings }) => {
      const x = layerNorm(attention(embeddings).add(embeddings));
      const states = layerNorm(dense(gelu(dense(x, WIDTH, 4 * WIDTH)), 4 * WIDTH, WIDTH).add(x));
      return { states, pooled: states.mean({ axis: 1 }) };
    },
    { optimize },
  );
}
