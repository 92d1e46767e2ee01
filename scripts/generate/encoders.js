// TypeScript for what C++ defines: limits, enums, and an encoder for each registered operator.
import { ScriptError } from '../lib/run.js';
import { constantsIn, readCpp, readDeclarations } from './headers.js';

/** @import { Declaration, Enum, Field, Struct } from './headers.js' */

/**
 * How TypeScript holds a C++ type, what `T{}` is, and the attribute for a value of that name.
 * @typedef {{ type: string, zero: string, encode: (value: string) => string }} Form
 */

const LIMITS = ['src/base/limits.h', 'src/onnx/format/limits.h'];

/** Enums that the bindings themselves read or write. */
const PROTOCOL_ENUMS = ['OperandTag', 'DimTag', 'PortKind'];

/** Enums that users see, by the lower-case names of their members. */
const NAME_LISTS = { DType: 'DTYPES', ErrorCode: 'ERROR_CODES' };

/** @type {(type: string, zero: string) => Form} */
const plainForm = (type, zero) => ({ type, zero, encode: (value) => value });

class Translation {
  declarations = readDeclarations();
  /** @type {Set<Enum>} */
  enums = new Set(PROTOCOL_ENUMS.map((name) => /** @type {Enum} */ (this.find(name))));
  /** @type {Set<Struct>} Those that are attributes of others. */
  structs = new Set();

  /**
   * @param {string} type
   * @param {string} [scope] the struct that names it
   * @returns {Declaration}
   */
  find(type, scope = '') {
    const path = type.split('::');
    const names = [path.slice(-2).join(''), scope + type, ...path.slice(-1)];
    const ordered = path.length > 1 ? names : names.slice(1);
    const found = ordered.map((name) => this.declarations.get(name)).find(Boolean);
    if (!found) throw new ScriptError(`scripts/generate cannot find ${type}, in struct ${scope}`);
    return found;
  }

  /**
   * @param {string} type
   * @param {string} scope
   * @returns {Form}
   */
  formOf(type, scope) {
    if (type === 'bool') return plainForm('boolean', 'false');
    if (type === 'std::string') return plainForm('string', "''");
    if (/^(u?int\d*(_t)?|size_t|Index|float|double)$/.test(type)) return plainForm('number', '0');
    const [, template, argument] = /^(?:std::)?(\w+)<(.+?)(?:, \w+)?>$/.exec(type) ?? [];
    if (/^(optional|vector|SmallVector)$/.test(template)) {
      const inner = this.formOf(argument, scope);
      return template === 'optional' ? optionalOf(inner) : listOf(inner);
    }
    const found = this.find(type, scope);
    const { name } = found;
    if (found.kind === 'alias') return this.formOf(found.type, scope);
    if (found.kind === 'struct') {
      this.structs.add(found);
      return { type: name, zero: '{}', encode: (value) => `encode${name}(${value})` };
    }
    if (name === 'DType') {
      return { type: name, zero: "'bool'", encode: (value) => `DTYPES.indexOf(${value})` };
    }
    this.enums.add(found);
    return plainForm(name, `${name}.${found.members[0][0]}`);
  }

  /**
   * The struct's interface, the parameter that takes one, and its attributes in order.
   * @param {Struct} struct
   */
  translate({ name, fields }) {
    const parts = fields.map((field) => {
      const form = this.formOf(field.type, name);
      const initial = initialOf(field, form);
      return {
        member: `  readonly ${field.name}${initial ? '?' : ''}: ${form.type};\n`,
        binding: initial && initial !== 'undefined' ? `${field.name} = ${initial}` : field.name,
        attribute: form.encode(field.name),
      };
    });
    if (parts.length === 0) return { declaration: '', parameter: '', attributes: [] };
    return {
      declaration: `export interface ${name} {\n${parts.map(({ member }) => member).join('')}}\n`,
      parameter: `{ ${parts.map(({ binding }) => binding).join(', ')} }: ${name}`,
      attributes: parts.map(({ attribute }) => attribute),
    };
  }
}

/** @type {(inner: Form) => Form} */
const optionalOf = ({ type, encode }) => ({
  type: `${type} | undefined`,
  zero: 'undefined',
  encode: (value) =>
    encode(value) === value ? `optional(${value})` : `optional(${value} && ${encode(value)})`,
});

/** @type {(inner: Form) => Form} */
const listOf = ({ type, encode }) => ({
  type: `readonly (${type})[]`,
  zero: '[]',
  encode: (value) =>
    encode(value) === value ? value : `${value}.map((entry) => ${encode('entry')})`,
});

/**
 * The field's default. Where that is no plain literal there is none, and callers must give a value.
 * @param {Field} field
 * @param {Form} form
 */
function initialOf({ initial }, { type, zero }) {
  if (!initial || initial === '{}' || initial === 'std::nullopt') return zero;
  if (/^(true|false|-?[\d.]+(e-?\d+)?F?)$/.test(initial)) return initial.replace(/F$/, '');
  const [, sign, end] = /^(-?)std::numeric_limits<\w+>::(max|infinity)\(\)$/.exec(initial) ?? [];
  if (end) return `${sign}Infinity`;
  const member = /^[\w:]+::([A-Z]\w*)$/.exec(initial)?.[1];
  if (!member) return undefined;
  return type.startsWith('DType') ? `'${member.toLowerCase()}'` : `${type.split(' ')[0]}.${member}`;
}

/** @param {Translation} translation */
function operatorsSource(translation) {
  const registered = [...readCpp('src/ops/registry.cpp').matchAll(/\bentry<([\w:]+)>\(\)/g)];
  const blocks = registered.map(([, type], id) => {
    const struct = /** @type {Struct} */ (translation.find(type));
    const { declaration, parameter, attributes } = translation.translate(struct);
    const body = `[${[id, ...attributes].join(', ')}]`;
    return `${declaration}export const ${struct.name} = (${parameter}): Operator => ${body};\n`;
  });
  // The set grows as it is walked.
  for (const struct of translation.structs) {
    const { declaration, parameter, attributes } = translation.translate(struct);
    const body = `fields(${attributes.join(', ')})`;
    blocks.push(`${declaration}const encode${struct.name} = (${parameter}): Fields => ${body};\n`);
  }
  const enums = [...translation.enums].map(({ name }) => name).join(', ');
  return `import { DTYPES, ${enums} } from '../base/constants.generated.js';
import type { DType } from '../base/dtypes.js';
import { fields, optional, type Fields, type Operator } from './message.js';

${blocks.join('\n')}`;
}

/** @param {Translation} translation */
function constantsSource(translation) {
  const texts = [...LIMITS.map(readCpp), ...[...translation.structs].map(({ body }) => body)];
  const constants = texts.flatMap(constantsIn).map(([name, n]) => `export const ${name} = ${n};`);
  const lists = Object.entries(NAME_LISTS).map(([type, list]) => {
    const { members } = /** @type {Enum} */ (translation.find(type));
    const names = members.map(([member]) => `'${member.toLowerCase()}'`);
    return `export const ${list} = [${names.join(', ')}] as const;`;
  });
  const enums = [...translation.enums].map(({ name, members }) => {
    return `export const enum ${name} { ${members.map((pair) => pair.join(' = ')).join(', ')} }`;
  });
  return `${[...constants, ...lists, ...enums].join('\n')}\n`;
}

/** The text of each file, by its path. */
export function encoderSources() {
  const translation = new Translation();
  return {
    'js/runtime/operators.generated.ts': operatorsSource(translation),
    'js/base/constants.generated.ts': constantsSource(translation),
  };
}
