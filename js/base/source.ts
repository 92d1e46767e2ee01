/** A file that is read by range. */
export interface Source {
  readonly size: number;
  /** Fills `target` from `offset` on, or throws. */
  read(offset: number, target: Uint8Array): void;
}

export interface OpenedFile extends Source {
  /** Its URL or path, if it has one. */
  location?: string;
  /** For a file on disk, opens another in the same folder. */
  openBeside?(name: string): Source;
}

/** A copy of up to `count` bytes from `offset` on. */
export function readRange(source: Source, offset: number, count: number): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(Math.max(Math.min(count, source.size - offset), 0));
  source.read(offset, bytes);
  return bytes;
}
