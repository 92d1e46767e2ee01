import { fork } from 'node:child_process';

/** @type {() => Promise<import('../types.js').Engine>} */
export const openEngine = async () => ({
  name: 'node',
  version: `Node ${process.versions.node}`,
  async start(library) {
    const child = fork(new URL('node-child.js', import.meta.url), [library], {
      serialization: 'advanced',
    });
    /** @type {(reply: { value?: unknown, error?: string }) => void} */
    let answer = () => {};
    child.on('message', (reply) => answer(/** @type {object} */ (reply)));
    child.on('error', (error) => answer({ error: error.message }));
    child.on('exit', (code, signal) => answer({ error: `its process ended (${signal ?? code})` }));
    return {
      call: (method, argument) =>
        new Promise((resolve, reject) => {
          answer = ({ value, error }) => (error ? reject(new Error(error)) : resolve(value));
          child.send({ method, argument });
        }),
      stop: () => child.kill(),
    };
  },
  close() {},
});
