type Op = 'mean' | 'max' | 'min';

export function reduceChannels(rgb: Uint8Array, op: Op, out: Uint8Array): void {
  if (op === 'mean') {
    for (let n = 0, i = 0; n < out.length; n++, i += 3)
      out[n] = ((rgb[i] + rgb[i + 1] + rgb[i + 2]) / 3) | 0;
  } else if (op === 'max') {
    for (let n = 0, i = 0; n < out.length; n++, i += 3)
      out[n] = Math.max(rgb[i], rgb[i + 1], rgb[i + 2]);
  } else {
    for (let n = 0, i = 0; n < out.length; n++, i += 3)
      out[n] = Math.min(rgb[i], rgb[i + 1], rgb[i + 2]);
  }
}

export function reduceRows(rgb: Uint8Array, op: Op, out: Uint8Array): void {
  const { length } = out;
  const totals = new Int32Array(length).fill(op === 'min' ? 255 : 0);
  for (let row = 0; row < rgb.length; row += length) {
    if (op === 'mean') {
      for (let i = 0; i < length; i++) totals[i] += rgb[row + i];
    } else if (op === 'max') {
      for (let i = 0; i < length; i++) totals[i] = Math.max(totals[i], rgb[row + i]);
    } else {
      for (let i = 0; i < length; i++) totals[i] = Math.min(totals[i], rgb[row + i]);
    }
  }
  const divisor = op === 'mean' ? rgb.length / length : 1;
  for (let i = 0; i < length; i++) out[i] = totals[i] / divisor;
}

/** Over both rows and columns, the whole image counts as one row. */
export function reduceColumns(rgb: Uint8Array, op: Op, out: Uint8Array): void {
  const width = rgb.length / out.length;
  for (let n = 0; n < out.length; n++) {
    const start = (n - (n % 3)) * width + (n % 3);
    const end = start + 3 * width;
    let total = op === 'min' ? 255 : 0;
    if (op === 'mean') {
      for (let i = start; i < end; i += 3) total += rgb[i];
    } else if (op === 'max') {
      for (let i = start; i < end; i += 3) total = Math.max(total, rgb[i]);
    } else {
      for (let i = start; i < end; i += 3) total = Math.min(total, rgb[i]);
    }
    out[n] = op === 'mean' ? total / width : total;
  }
}
