/** A larger photo is scaled down, which keeps every control quick. */
const LONGEST_SIDE = 2048;

export interface Decoded {
  pixels: ImageData;
  /** Says so if it was scaled down. */
  remark: string;
}

/** Through an image element, which alone can draw SVG. */
export async function decodeImage(file: File): Promise<Decoded> {
  // A browser tells every other format by its bytes.
  const typed = /\.svg$/i.test(file.name) ? new Blob([file], { type: 'image/svg+xml' }) : file;
  const image = Object.assign(new Image(), { src: URL.createObjectURL(typed) });
  try {
    await image.decode();
    // An SVG need not have a size. These are CSS's defaults.
    const natural = [image.naturalWidth || 300, image.naturalHeight || 150];
    const scale = Math.min(1, LONGEST_SIDE / Math.max(...natural));
    const [width, height] = natural.map((side) => Math.max(1, Math.round(side * scale)));
    const canvas = new OffscreenCanvas(width, height).getContext('2d')!;
    canvas.imageSmoothingQuality = 'high';
    canvas.drawImage(image, 0, 0, width, height);
    const scaled = `Scaled down from ${natural.join(' × ')} to ${width} × ${height} pixels.`;
    return { pixels: canvas.getImageData(0, 0, width, height), remark: scale < 1 ? scaled : '' };
  } catch (cause) {
    throw new Error(`${file.name} is not an image that this browser can decode.`, { cause });
  } finally {
    URL.revokeObjectURL(image.src);
  }
}
