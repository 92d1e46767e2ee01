// The body of docs/api.md, from the declarations and doc comments of what js/index.ts exports.
import { join, relative, sep } from 'node:path';
import ts from 'typescript';
import { generateSources } from '../generate/index.js';
import { root } from './run.js';

/** The files and folders of js/ in each section, in order. A file goes where it is first listed. */
const SECTIONS = {
  'Loading and memory': 'runtime/init runtime/lifetime runtime/heap',
  Tensors:
    'tensor/tensor functions/core/tensor functions/layout/create convert/operands convert/drawables base/dtypes base/typed-array',
  'Reading elements': 'functions/core/read',
  Indexing: 'functions/indexing convert/index-items',
  Shape: 'functions/layout',
  Elementwise: 'functions/elementwise',
  Reductions: 'functions/reduce functions/sort',
  Networks: 'functions/matmul functions/norm functions/conv',
  Audio: 'functions/signal',
  Vision: 'functions/image',
  Random: 'functions/random',
  Graphs: 'graph tensor/type',
  ONNX: 'formats/onnx formats/download',
  Files: 'formats',
  'Types of results': 'convert/result-types',
  Errors: 'base/errors',
};

generateSources();
const sources = join(root, 'js');
const entry = join(sources, 'index.ts');
// Types are printed as they are written, so no standard library is needed.
const program = ts.createProgram([entry], {
  module: ts.ModuleKind.NodeNext,
  noLib: true,
  types: [],
});
const checker = program.getTypeChecker();

/** @param {string} text */
const code = (text) => `\`${text}\``;

/** @param {ts.Node | undefined} node */
const textOf = (node) => node?.getText().replace(/\s+/g, ' ').replace(/^\| /, '') ?? '';

/** @param {ts.NamedDeclaration} node */
const nameOf = (node) => textOf(node.name);

/** @param {ts.Node} node */
const fileOf = (node) =>
  relative(sources, node.getSourceFile().fileName).slice(0, -'.ts'.length).replaceAll(sep, '/');

/**
 * The doc comment in Markdown, with each paragraph or list item on one line.
 * @param {ts.NamedDeclaration} node
 */
function docOf(node) {
  const comment = ts.getJSDocCommentsAndTags(node).findLast(ts.isJSDoc)?.comment;
  const text = ts.getTextOfJSDocComment(comment);
  if (!text) throw new Error(`${nameOf(node)} in js/${fileOf(node)}.ts needs a doc comment`);
  return text.replace(/\{@link (\w+) ?\}/g, '`$1`').replace(/(?<!\n)\n(?!\n|- )/g, ' ');
}

/**
 * @param {string[]} header
 * @param {string[][]} rows
 */
function table(header, rows) {
  if (rows.length === 0) return '';
  const escaped = [header, header.map(() => '---'), ...rows].map((row) =>
    row.map((cell) => cell.replaceAll('|', '\\|').replaceAll('\n\n', ' ')),
  );
  return escaped.map((row) => `| ${row.join(' | ')} |`).join('\n');
}

/**
 * The public members of a type, inherited ones last. The methods of a tensor are the functions.
 * @param {ts.Node} node
 */
function membersOf(node) {
  return checker
    .getTypeAtLocation(node)
    .getProperties()
    .flatMap(({ declarations = [] }) => /** @type {ts.NamedDeclaration[]} */ (declarations))
    .filter((member) => ts.isClassElement(member) || ts.isTypeElement(member))
    .filter((member) => fileOf(member) !== 'public.generated' && nameOf(member) !== '[KNOWN_DTYPE]')
    .filter((member) => !/^#|^name$/.test(nameOf(member)) || ts.isTypeElement(member))
    .filter((member) => !ts.getJSDocTags(member).some((tag) => tag.tagName.text === 'internal'));
}

/** @param {ts.NamedDeclaration} node */
const typeOf = (node) => textOf(/** @type {ts.PropertySignature} */ (node).type);

/**
 * The options that a parameter takes; none unless it is called `options`.
 * @param {ts.ParameterDeclaration} parameter
 */
function optionsOf(parameter) {
  if (nameOf(parameter) !== 'options' || !parameter.type) return [];
  const { type } = parameter;
  const isCombined = ts.isIntersectionTypeNode(type) || ts.isUnionTypeNode(type);
  return membersOf(isCombined ? type.types[0] : type);
}

/** @param {ts.ParameterDeclaration} parameter */
function parameterText(parameter) {
  const options = optionsOf(parameter).map(nameOf);
  const isBare = parameter.type && ts.isUnionTypeNode(parameter.type);
  const bare = isBare
    ? ` | ${['n', 'axis'].find((name) => options.includes(name)) ?? options[0]}`
    : '';
  if (options.length > 0) return `{ ${options.join(', ')} }${bare}`;
  return textOf(parameter).replace(/: (TensorLike|[XYZ])$/, '');
}

/** @param {ts.SignatureDeclaration} node */
const callText = (node) => `${nameOf(node)}(${node.parameters.map(parameterText).join(', ')})`;

/** @param {ts.FunctionDeclaration[]} functions */
function functionTables(functions) {
  const calls = functions.map((node) => {
    const result = typeOf(node) === 'Tensor' ? '' : `: ${typeOf(node)}`;
    return [code(callText(node) + result), docOf(node)];
  });
  /** @type {Map<string, { row: string[], takers: Set<string> }>} */
  const options = new Map();
  for (const node of functions) {
    for (const option of node.parameters.flatMap(optionsOf)) {
      const row = [code(`${nameOf(option)}: ${typeOf(option)}`), docOf(option)];
      const { takers = new Set() } = options.get(row.join()) ?? {};
      options.set(row.join(), { row, takers: takers.add(code(nameOf(node))) });
    }
  }
  const optionRows = [...options.values()].map(({ row, takers }) => [
    [...takers].join(' '),
    ...row,
  ]);
  return [table(['Function', 'Meaning'], calls), table(['Of', 'Option', 'Meaning'], optionRows)];
}

/** @param {ts.ClassDeclaration} node */
function classBlock(node) {
  const rows = membersOf(node).map((member) => {
    const use = ts.isMethodDeclaration(member) ? callText(member) : nameOf(member);
    return [code(`${use}: ${typeOf(member)}`), docOf(member)];
  });
  return [`Class ${code(nameOf(node))}. ${docOf(node)}`, table(['Member', 'Meaning'], rows)];
}

/** @param {ts.InterfaceDeclaration | ts.TypeAliasDeclaration} node */
function typeItem(node) {
  const doc = docOf(node);
  if (ts.isTypeAliasDeclaration(node)) {
    // A type that is computed is clearer in its comment's words.
    const definition =
      /typeof| extends /.test(typeOf(node)) || node.typeParameters ? '' : ` = ${typeOf(node)}`;
    return `- ${code(nameOf(node) + definition)}. ${doc.replace(/\n+/g, '\n  ')}`;
  }
  const fields = membersOf(node).map((field) => {
    const signature = textOf(field).replace(/^readonly | \| undefined|;$/g, '');
    const isDocumented = ts.getJSDocCommentsAndTags(field).length > 0;
    return `\n  - ${code(signature)}${isDocumented ? `. ${docOf(field)}` : ''}`;
  });
  return `- ${code(nameOf(node))}. ${doc}${fields.join('')}`;
}

/** @param {ts.NamedDeclaration[]} nodes */
function sectionBody(nodes) {
  const classes = nodes.filter(ts.isClassDeclaration);
  const functions = nodes.filter(ts.isFunctionDeclaration);
  const types = nodes
    .filter((node) => ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node))
    .filter((node) => !nameOf(node).endsWith('Options'));
  const blocks = [
    ...functionTables(functions),
    ...classes.flatMap(classBlock),
    types.map(typeItem).join('\n'),
  ];
  return blocks.filter(Boolean).join('\n\n');
}

/**
 * The declarations that users see: not the body of an overloaded function, nor an interface that
 * adds to a class.
 * @param {ts.Symbol} exported
 * @returns {ts.NamedDeclaration[]}
 */
function declarationsOf(exported) {
  const isAlias = exported.flags & ts.SymbolFlags.Alias;
  const symbol = isAlias ? checker.getAliasedSymbol(exported) : exported;
  // A public function is a wrapper around the one that was written, as in `exposed('sum', sum)`.
  const { initializer } = /** @type {ts.VariableDeclaration} */ (symbol.valueDeclaration ?? {});
  const written = initializer && /** @type {ts.CallExpression} */ (initializer).arguments[1];
  const { declarations = [] } = written ? checker.getTypeAtLocation(written).symbol : symbol;
  return declarations.length > 1
    ? declarations.filter((node) => ts.getJSDocCommentsAndTags(node).length > 0)
    : declarations;
}

export function apiReference() {
  const module = checker.getSymbolAtLocation(/** @type {ts.Node} */ (program.getSourceFile(entry)));
  const nodes = checker
    .getExportsOfModule(/** @type {ts.Symbol} */ (module))
    .flatMap(declarationsOf)
    .sort((a, b) => fileOf(a).localeCompare(fileOf(b)) || a.pos - b.pos);
  const listed = Object.values(SECTIONS).join(' ').split(' ');
  /** @param {ts.Node} node */
  const placeOf = (node) => listed.find((place) => `${fileOf(node)}/`.startsWith(`${place}/`));
  const stray = nodes.find((node) => !placeOf(node));
  if (stray) throw new Error(`js/${fileOf(stray)}.ts needs a section in api-reference.js`);

  const contents = Object.keys(SECTIONS).map(
    (title) => `[${title}](#${title.toLowerCase().replaceAll(' ', '-')})`,
  );
  const sections = Object.entries(SECTIONS).map(([title, files]) => {
    const own = files.split(' ').flatMap((file) => nodes.filter((node) => placeOf(node) === file));
    return `## ${title}\n\n${sectionBody(own)}\n`;
  });
  return `\n${contents.join(' · ')}\n\n${sections.join('\n')}\n`;
}
