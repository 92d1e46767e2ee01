/**
 * Imports a helper that the benchmark shares with the tests, which carry no types.
 * @type {(name: string) => Promise<any>}
 */
export const importSupport = (name) => import(`../tests/support/${name}.js`);
