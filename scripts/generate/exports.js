// The package's functions and the methods of a tensor, from the files that js/public.ts lists.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../lib/run.js';

/** A doc comment and the signature under it, as Prettier lays them out. An overload is one too. */
const DOCUMENTED =
  /^(\/\*\*(?:(?!\*\/)[^])*\*\/)\nexport (async )?function (\w+)([^]*?)(?: \{|;)$/gm;

/** A first parameter that takes a tensor. */
const RECEIVER = /^((?:<[^(]*>)?\(\s*)\w+: (TensorLike|Tensor|X)(?=[,)])/;

/** Functions whose first parameter takes a tensor, but which would mislead as methods. */
const NOT_METHODS = ['tensor'];

/** @param {string} path relative to js/, as an import spells it */
const read = (path) => readFileSync(join(root, 'js', path.replace(/\.js$/, '.ts')), 'utf8');

/** The text of the file, by its path. */
export function exportSources() {
  const texts = [...read('public.js').matchAll(/^export \* from '(.*)';/gm)].map(([, path]) =>
    read(path),
  );
  /** @type {Map<string, string>} */
  const exported = new Map();
  const methods = [];
  for (const [, doc, isAsync, name, signature] of texts.flatMap((text) => [
    ...text.matchAll(DOCUMENTED),
  ])) {
    const isMethod = RECEIVER.test(signature) && !NOT_METHODS.includes(name);
    const wrapper = isAsync ? 'countedAsync' : isMethod ? 'alsoMethod' : 'exposed';
    const count = /\.\.\.\w+:/.test(signature) ? ', Infinity' : '';
    const value = `${wrapper}('${name}', plain.${name}${count})`;
    exported.set(name, `export const ${name}: typeof plain.${name} = ${value};`);
    if (isMethod) methods.push(`${doc}\n${name}${signature.replace(RECEIVER, '$1this: $2')};`);
  }

  const types = [
    ...[...texts, read('public.js')]
      .join('\n')
      .matchAll(/^export (?:interface|type) (?:(\w+)|\{([^}]*)\})/gm),
  ].flatMap(([, name, list]) => name ?? list.match(/\w+/g));
  const names = [...new Set(types)].join(', ');
  return {
    'js/public.generated.ts': `import { alsoMethod } from './methods.js';
import * as plain from './public.js';
import type { ${names} } from './public.js';
import { countedAsync, exposed } from './runtime/exposed.js';
import type { Tensor } from './tensor/tensor.js';

export type { ${names} };

${[...exported.values()].join('\n')}

declare module './tensor/tensor.js' {
interface Tensor<D extends DType> {
${methods.join('\n')}
}
}
`,
  };
}
