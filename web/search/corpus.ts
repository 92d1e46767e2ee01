import * as sw from 'stridewise';
import type { Embedding, Encoder } from './encoder.js';

/** How long one search may spend on new passages, so that typing is answered during a long paste. */
const EMBEDDING_BUDGET_MS = 250;
const MOST_RANKED = 50;
const MOST_IN_HEAT_MAP = 12;

export interface Passage {
  /** Its place among the passages, from 1. */
  number: number;
  text: string;
}

export interface Ranking {
  /** The nearest passages, best first. */
  hits: (Passage & { cosine: number })[];
  /** The cosine of each pair among the query, which is first, and these passages. */
  heatMap: { passages: Passage[]; cosines: number[][] };
  /** Of the query. */
  tokens: number;
  truncated: boolean;
  embedMs: number;
  rankMs: number;
}

/** The user's passages, each embedded once for as long as it stays in the box. */
export class Corpus {
  readonly #encode: Encoder;
  readonly #embeddings = new Map<string, Embedding>();
  #rows: (Passage & Embedding)[] = [];

  constructor(encode: Encoder) {
    this.#encode = encode;
  }

  /** Embeds as many new passages as the budget allows. Call it again while some are `pending`. */
  update(texts: string[]): { pending: number; truncated: number } {
    const wanted = new Set(texts);
    for (const [text, { vector }] of this.#embeddings) {
      if (wanted.has(text)) continue;
      vector.dispose();
      this.#embeddings.delete(text);
    }
    const deadline = performance.now() + EMBEDDING_BUDGET_MS;
    for (const text of wanted) {
      if (this.#embeddings.has(text)) continue;
      this.#embeddings.set(text, this.#encode(text));
      if (performance.now() > deadline) break;
    }
    this.#rows = texts.flatMap((text, i) => {
      const embedding = this.#embeddings.get(text);
      return embedding ? [{ number: i + 1, text, ...embedding }] : [];
    });
    return {
      pending: texts.length - this.#rows.length,
      truncated: this.#rows.filter(({ truncated }) => truncated).length,
    };
  }

  rank(query: string): Ranking | undefined {
    const rows = this.#rows;
    if (query === '' || rows.length === 0) return undefined;
    const passageAt = (row: number): Passage => ({
      number: rows[row].number,
      text: rows[row].text,
    });
    return sw.scope(() => {
      const start = performance.now();
      const { vector, tokens, truncated } = this.#encode(query);
      const embedded = performance.now();
      const passages = sw.stack(rows.map((row) => row.vector));
      const { values, indices } = passages.matmul(vector).topk(Math.min(rows.length, MOST_RANKED));
      const best = indices.astype('int32').toArray() as number[];
      const cosines = values.toArray() as number[];
      const ranked = performance.now();

      const mapped = best.slice(0, MOST_IN_HEAT_MAP).sort((a, b) => a - b);
      const vectors = sw.stack([vector, ...mapped.map((row) => rows[row].vector)]);
      return {
        hits: best.map((row, i) => ({ ...passageAt(row), cosine: cosines[i] })),
        heatMap: {
          passages: mapped.map(passageAt),
          cosines: vectors.matmul(vectors.transpose()).toArray() as number[][],
        },
        tokens,
        truncated,
        embedMs: embedded - start,
        rankMs: ranked - embedded,
      };
    });
  }
}
