/** The five core operators, and an error that crosses from C++. */
export async function job(sw) {
  await sw.init();
  const x = sw.tensor(new Float32Array([3, 8, 1, 6, 9, 2]), { shape: [2, 3] });
  const mask = sw.tensor([true, false, true]);
  let error;
  try {
    x.at(2);
  } catch (thrown) {
    error = thrown instanceof sw.TensorError && thrown.code;
  }
  return {
    gather: sw.gatherElements(x, [[1], [-1]], { axis: 1 }).toArray(),
    at: x.at('::-1, 0').toArray(),
    reduce: sw.reduce(x, 'sum', { axes: [1] }).toArray(),
    slice: sw.slice(x, { lower: [0, 0], upper: [1, 3], strides: [1, 2] }).toArray(),
    select: sw.select(mask, x.at(0), x.at(1)).toArray(),
    error,
  };
}

export const JOB_RESULT = {
  gather: [[8], [2]],
  at: [6, 3],
  reduce: [12, 17],
  slice: [[3, 1]],
  select: [3, 9, 1],
  error: 'index',
};

/** The first message of a worker or port. */
export const firstMessage = (port) =>
  new Promise((resolve, reject) => {
    port.onmessage = ({ data }) => resolve(data);
    port.onerror = ({ message }) => reject(new Error(message ?? 'the worker did not load'));
  });

/** Puts what the promises give, or the first failure, where the test reads it. */
export function report(promises) {
  Promise.all(promises)
    .catch(String)
    .then((outcome) => (document.querySelector('output').textContent = JSON.stringify(outcome)));
}
