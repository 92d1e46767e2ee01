import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/run.js';

export const read = (path) => readFileSync(join(root, path), 'utf8');

/** The README and the pages of the manual, relative to the checkout. */
export const pages = ['', 'docs/'].flatMap((folder) =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => folder + name),
);

/** A fenced block: its indent, what follows the opening fence, and its code. */
export const FENCED = /^( *)```(.*)\n([^]*?)^\1```$/gm;

export const prose = (path) => read(path).replace(FENCED, '');

/** A page's relative links. */
export function linksOf(path) {
  const text = prose(path).replace(/`[^`\n]*`/g, '');
  return [...new Set(text.match(/(?<=\]\(|\b(?:src|srcset|href)=")(?!\w+:)[^)" ]+/g))];
}
