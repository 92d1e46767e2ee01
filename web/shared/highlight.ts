import { element } from './dom.js';

const TOKEN =
  /(?<comment>\/\/.*|\/\*[^]*?\*\/)|(?<string>'(?:\\.|[^'\\\n])*')|(?<keyword>\b(?:await|const|else|export|for|from|function|if|import|let|of|return)\b)|(?<number>\b\d[\d.]*)|(?<call>\w+(?=\())|\w+|[^]/g;

/** JavaScript as text and coloured spans. */
export function highlight(code: string): (Node | string)[] {
  return Array.from(code.matchAll(TOKEN), ({ 0: text, groups = {} }) => {
    const kind = Object.keys(groups).find((name) => groups[name]);
    return kind ? element('span', { className: `token-${kind}` }, text) : text;
  });
}
