import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Test data that is not ours to commit: by default, a folder beside the checkout. */
export const sharedFolder =
  process.env.STRIDEWISE_TEST_DATA || fileURLToPath(new URL('../../../shared', import.meta.url));

/** Popular models as web apps get them, each in a folder laid out for transformers.js. */
export const zooFolder = process.env.STRIDEWISE_ZOO || join(homedir(), '.cache/stridewise-zoo');

/**
 * The `skip` option of a test that needs something optional. CI must run every test, so there
 * the lack is an error.
 */
export function skipUnless(found, why) {
  if (found) return false;
  if (process.env.STRIDEWISE_NO_SKIP) throw new Error(`This test may not be skipped, but ${why}`);
  return why;
}

export const skipWithoutShared = () =>
  skipUnless(existsSync(sharedFolder), 'STRIDEWISE_TEST_DATA names no folder of recorded cases');
