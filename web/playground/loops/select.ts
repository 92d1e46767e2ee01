export function selectLoop(mask: Uint8Array, a: Uint8Array, b: Uint8Array, out: Uint8Array): void {
  for (let i = 0; i < out.length; i++) out[i] = mask[i] ? a[i] : b[i];
}
