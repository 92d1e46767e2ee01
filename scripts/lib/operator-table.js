import { join } from 'node:path';
import { root } from './run.js';

export const docPath = join(root, 'docs/onnx.md');

/**
 * The page, with its table of operators written anew.
 * @param {string} doc
 * @param {Record<string, number>} operators the first opset of each
 */
export function withOperatorTable(doc, operators) {
  const names = Object.keys(operators).sort();
  const opsets = [...new Set(Object.values(operators))].sort((a, b) => a - b);
  const rows = opsets.map(
    (opset) => `| ${opset} | ${names.filter((name) => operators[name] === opset).join(', ')} |\n`,
  );
  const table = `| From opset | Operators |\n|---|---|\n${rows.join('')}`;
  return doc.replace(/(?<=<!-- operators -->\n)[^]*(?=<!-- \/operators -->)/, table);
}
