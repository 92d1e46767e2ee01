import { resolvePeer } from '../peers/index.js';
import { skipUnless } from './needs.js';

/** Imports a package that tests/peers/package.json lists. */
export const importPeer = (name) => import(resolvePeer(name));

export function skipWithoutPeers() {
  try {
    resolvePeer('onnxruntime-web');
    return false;
  } catch {
    return skipUnless(false, 'the packages of tests/peers are not installed');
  }
}
