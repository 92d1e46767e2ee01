// Reads enums, aliases and attribute lists from the C++ headers. It reads them as text, so that
// linting needs no compiler, and relies on the layout that clang-format gives them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../lib/run.js';

/**
 * @typedef {{ name: string, type: string, initial: string | undefined }} Field
 * @typedef {{ kind: 'enum', name: string, members: [string, number][] }} Enum
 * @typedef {{ kind: 'struct', name: string, fields: Field[], body: string }} Struct
 * @typedef {{ kind: 'alias', name: string, type: string }} Alias
 * @typedef {Enum | Struct | Alias} Declaration
 */

/** @param {string} path relative to the checkout */
export const readCpp = (path) => readFileSync(join(root, path), 'utf8').replace(/\/\/.*/g, '');

/**
 * @param {string} text
 * @param {string} scope the name of the struct that `text` is the body of, or ''
 * @returns {Enum[]}
 */
function enumsIn(text, scope) {
  const pattern = new RegExp(`^${scope ? '  ' : ''}enum class (\\w+)[^{;]*\\{([^}]*)\\}`, 'gm');
  return [...text.matchAll(pattern)].map(([, name, list]) => {
    let next = 0;
    /** @type {[string, number][]} */
    const members = [...list.matchAll(/(\w+)(?: = ([^,\n]+))?/g)].map(([, member, value]) => {
      next = (value ? Number(value) : next) + 1;
      return [member, next - 1];
    });
    return { kind: 'enum', name: scope + name, members };
  });
}

/**
 * The members that `attributes()` ties, in its order.
 * @param {string} body
 * @returns {Field[]}
 */
function fieldsIn(body) {
  const tied = /\battributes\(\)\s*\{\s*return std::tie\(([^)]*)\)/.exec(body)?.[1] ?? '';
  return (tied.match(/\w+/g) ?? []).map((name) => {
    const declared = new RegExp(`^  (\\w[\\w:<>, ]*) ${name}(?: =\\s+([^;]+)|\\{(.*)\\})?;`, 'm');
    const [, type = `the type of ${name}`, assigned, braced] = declared.exec(body) ?? [];
    return { name, type, initial: assigned ?? braced };
  });
}

/**
 * @param {string} text
 * @returns {Declaration[]}
 */
function declarationsIn(text) {
  /** @type {Declaration[]} */
  const found = enumsIn(text, '');
  for (const [, name, type] of text.matchAll(/^using (\w+) = ([^;]+);/gm)) {
    found.push({ kind: 'alias', name, type });
  }
  for (const [, name, body] of text.matchAll(/^(?:struct|class) (\w+) [^;{]*\{$([^]*?)^\};/gm)) {
    const element = /^ {2}using value_type = (\w+);/m.exec(body)?.[1];
    if (element) found.push({ kind: 'alias', name, type: `vector<${element}>` });
    else found.push({ kind: 'struct', name, fields: fieldsIn(body), body });
    found.push(...enumsIn(body, name));
  }
  return found;
}

/** Declarations by name, without namespaces. An enum inside a struct is named as `SplitRule` is. */
export function readDeclarations() {
  const headers = ['src', 'bindings'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.h'))
      .sort()
      .map((name) => join(folder, name)),
  );
  /** @type {Map<string, Declaration>} */
  const byName = new Map();
  for (const declaration of headers.map(readCpp).flatMap(declarationsIn)) {
    // A kernel's struct may have the name of its operator.
    const isPlain =
      declaration.kind === 'struct' && !/\binfer\(|attributes\(/.test(declaration.body);
    if (!isPlain || !byName.has(declaration.name)) byName.set(declaration.name, declaration);
  }
  return byName;
}

/**
 * The integer constants of a header or a struct's body, named as `MAX_RANK` is.
 * @param {string} text
 * @returns {[string, number][]}
 */
export function constantsIn(text) {
  const pattern = /constexpr (?:size_t|u?int\w*) k(\w+) = ([^;]+);/g;
  return [...text.matchAll(pattern)].flatMap(([, name, expression]) => {
    const plain = expression.replace(/\w+\{(\d+)\}/g, '$1').replaceAll("'", '');
    const [, base, shift = 0, less = 0] =
      /^\(?(\d+)(?: << (\d+))?\)?(?: - (\d+))?$/.exec(plain) ?? [];
    const value = Number(base) * 2 ** Number(shift) - Number(less);
    return base ? [[name.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toUpperCase(), value]] : [];
  });
}
