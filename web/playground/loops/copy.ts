/** Element [y, x, c] of the result is at rows[y] + columns[x] + channels[c]. */
export type Offsets = Record<'rows' | 'columns' | 'channels', Int32Array>;

export function copyLoop(pixels: Uint8Array, offsets: Offsets, out: Uint8Array): void {
  const { rows, columns, channels } = offsets;
  const depth = channels.length;
  const rowLength = columns.length * depth;
  const wholePixels = channels.every((offset, c) => offset === c);
  const wholeRows = wholePixels && columns.every((offset, x) => offset === x * depth);
  const copyRow = wholePixels && depth === 4 ? copyWords : depth === 3 ? copyTriples : copyBytes;
  for (let y = 0; y < rows.length; y++) {
    if (wholeRows) out.set(pixels.subarray(rows[y], rows[y] + rowLength), y * rowLength);
    else copyRow(pixels, rows[y], offsets, out, y * rowLength);
  }
}

type CopyRow = (from: Uint8Array, row: number, at: Offsets, out: Uint8Array, n: number) => void;

const copyWords: CopyRow = (pixels, row, { columns }, out, n) => {
  const from = new Int32Array(pixels.buffer);
  const to = new Int32Array(out.buffer, n);
  for (let x = 0; x < columns.length; x++) to[x] = from[(row + columns[x]) >> 2];
};

const copyTriples: CopyRow = (pixels, row, { columns, channels: [a, b, c] }, out, n) => {
  for (let x = 0; x < columns.length; x++, n += 3) {
    const pixel = row + columns[x];
    out[n] = pixels[pixel + a];
    out[n + 1] = pixels[pixel + b];
    out[n + 2] = pixels[pixel + c];
  }
};

const copyBytes: CopyRow = (pixels, row, { columns, channels }, out, n) => {
  const depth = channels.length;
  for (let c = 0; c < depth; c++) {
    const start = row + channels[c];
    for (let x = 0; x < columns.length; x++) out[n + x * depth + c] = pixels[start + columns[x]];
  }
};
