// Draws each row's ratio as a bar on a logarithmic axis, so that a loss is as long as the same win.
/** @import { Table } from '../types.js' */
import { bestPeer, ratio, times } from './figures.js';

const WIDTH = 860;
const [PLOT_LEFT, PLOT_RIGHT] = [330, 700];
const [TOP, LINE, BAR] = [66, 20, 13];

// The picture has a background of its own, since a page's theme need not be the system's.
const STYLE = `
  svg { --paper: #fff; --ink: #1f2328; --faint: #59636e; --grid: #d1d9e0; --win: #0969da; --loss: #bc4c00 }
  @media (prefers-color-scheme: dark) {
    svg { --paper: #0d1117; --ink: #f0f6fc; --faint: #9198a1; --grid: #2f3742; --win: #4493f8; --loss: #f0883e }
  }
  text { font: 12px system-ui, sans-serif; fill: var(--ink) }
  .title { font-size: 15px; font-weight: 600 }
  .group, .figure { font-weight: 600 }
  .figure { stroke: var(--paper); stroke-width: 4px; paint-order: stroke }
  .faint { fill: var(--faint); font-weight: 400 }`;

/** @type {(tables: Table[], engine: string) => string} */
export function chart(tables, engine) {
  const ratios = tables.flatMap(({ rows }) => rows.map(ratio));
  const lowest = Math.floor(Math.log2(Math.min(1, ...ratios)));
  const highest = Math.ceil(Math.log2(Math.max(2, ...ratios)));
  /** @param {number} value */
  const xOf = (value) =>
    Math.round(
      PLOT_LEFT + ((Math.log2(value) - lowest) / (highest - lowest)) * (PLOT_RIGHT - PLOT_LEFT),
    );

  const marks = [];
  let y = TOP;
  for (const { title, rows } of tables) {
    y += LINE;
    marks.push(`<text class="group" x="16" y="${y}">${title}</text>`);
    for (const row of rows) {
      y += LINE;
      const value = ratio(row);
      const [left, right] = [xOf(1), xOf(value)].sort((a, b) => a - b);
      const fill = `var(--${value < 1 ? 'loss' : 'win'})`;
      marks.push(
        `<text x="28" y="${y}">${row.name}</text>`,
        `<rect x="${left}" y="${y - BAR + 2}" width="${right - left}" height="${BAR}" rx="2" style="fill: ${fill}"/>`,
        `<text class="figure" x="${right + 6}" y="${y}">${times(value)} <tspan class="faint">${bestPeer(row)}</tspan></text>`,
      );
    }
    y += LINE / 2;
  }

  const grid = Array.from({ length: highest - lowest + 1 }, (_, i) => {
    const value = 2 ** (lowest + i);
    const stroke = `var(--${value === 1 ? 'faint' : 'grid'})`;
    return [
      `<path d="M${xOf(value)} ${TOP}V${y}" style="stroke: ${stroke}"/>`,
      `<text class="faint" x="${xOf(value)}" y="${TOP - 8}" text-anchor="middle">${value}×</text>`,
    ];
  });
  const title = `How many times as fast stridewise is as the fastest other library (${engine}, one thread)`;
  const height = y + LINE / 2;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<title>${title}</title>`,
    `<style>${STYLE}\n</style>`,
    `<rect width="100%" height="100%" rx="6" style="fill: var(--paper)"/>`,
    `<text class="title" x="16" y="28">${title}</text>`,
    ...grid.flat(),
    ...marks,
    '</svg>\n',
  ].join('\n');
}
