/** Unlike the library, this does not check the indices. */
export function gatherLoop(
  pixels: Uint8Array,
  indices: Int32Array,
  rowLength: number,
  axis: number,
  out: Uint8Array,
): void {
  for (let row = 0; row < out.length; row += rowLength) {
    if (axis === 0) {
      for (let i = 0; i < rowLength; i++) out[row + i] = pixels[indices[row + i] * rowLength + i];
    } else {
      for (let i = 0; i < rowLength; i++)
        out[row + i] = pixels[row + indices[row + i] * 4 + (i & 3)];
    }
  }
}
