// The five core operators. Run it with `node examples/core.js` after `npm run build`.
import * as sw from 'stridewise';

await sw.init();

/** @type {(code: string, result: sw.Tensor) => void} */
const show = (code, result) => console.log(`\n${code}\n${result}`);

sw.scope(() => {
  const x = sw.tensor(new Float32Array([3, 8, 1, 6, 9, 2, 7, 4, 0, 5, 11, 10]), { shape: [3, 4] });
  show('x', x);

  show(
    'gatherElements(x, [[1], [0], [-2]], { axis: 1 })',
    sw.gatherElements(x, [[1], [0], [-2]], { axis: 1 }),
  );
  show(`x.at('::-1, [0, 3]')`, x.at('::-1, [0, 3]'));
  show(`reduce(x, 'mean', { axes: [1] })`, sw.reduce(x, 'mean', { axes: [1] }));
  show(
    'slice(x, { lower: [1, 0], upper: [3, 4], strides: [1, 2] })',
    sw.slice(x, { lower: [1, 0], upper: [3, 4], strides: [1, 2] }),
  );
  show('select(x.greater(5), x, zeros([3, 4]))', sw.select(x.greater(5), x, sw.zeros([3, 4])));
});
