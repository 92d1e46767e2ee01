// The body of docs/api.md, from the declarations and doc comments of what js/index.ts exports.
import { join, relative, sep } from 'node:path';
import ts from 'typescript';
import { root } from './run.js';

/** The files of js/ in each section, in order. */
const SECTIONS = {
  'Loading and memory': 'runtime/init runtime/lifetime runtime/core',
  Tensors: 'tensor/tensor functions/layout/create convert/operands base/dtypes',
  'Reading elements': 'functions/core/read formats/npy',
  Indexing:
    'functions/indexing/at convert/index-items functions/indexing/gather functions/indexing/select',
  Reductions: 'functions/reduce/reduce functions/reduce/reduction',
  Shape: 'functions/layout/reshape functions/layout/arrange',
  Arithmetic: 'functions/elementwise/arithmetic',
  Logic: 'functions/elementwise/logic',
  Statistics: 'functions/reduce/statistics functions/sort/sort',
  Networks:
    'functions/matmul/matmul functions/norm/normalization functions/elementwise/activations',
  Vision:
    'functions/image/pixels functions/image/resize functions/image/nms functions/image/layout',
  Graphs: 'graph/trace graph/graph graph/specs tensor/type',
  ONNX: 'formats/onnx formats/download',
  Errors: 'base/errors',
};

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
  return membersOf(ts.isIntersectionTypeNode(type) ? type.types[0] : type);
}

/** @param {ts.ParameterDeclaration} parameter */
function parameterText(parameter) {
  const options = optionsOf(parameter).map(nameOf);
  if (options.length > 0) return `{ ${options.join(', ')} }`;
  return textOf(parameter).replace(/: TensorLike$/, '');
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
    // A type that is computed from a list is clearer in its comment's words.
    const definition = typeOf(node).includes('typeof') ? '' : ` = ${typeOf(node)}`;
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
  const { declarations = [] } = isAlias ? checker.getAliasedSymbol(exported) : exported;
  return declarations.length > 1
    ? declarations.filter((node) => ts.getJSDocCommentsAndTags(node).length > 0)
    : declarations;
}

export function apiReference() {
  const module = checker.getSymbolAtLocation(/** @type {ts.Node} */ (program.getSourceFile(entry)));
  const nodes = checker
    .getExportsOfModule(/** @type {ts.Symbol} */ (module))
    .flatMap(declarationsOf)
    .sort((a, b) => a.pos - b.pos);
  const listed = Object.values(SECTIONS).join(' ').split(' ');
  const stray = nodes.find((node) => !listed.includes(fileOf(node)));
  if (stray) throw new Error(`js/${fileOf(stray)}.ts needs a section in api-reference.js`);

  const contents = Object.keys(SECTIONS).map(
    (title) => `[${title}](#${title.toLowerCase().replaceAll(' ', '-')})`,
  );
  const sections = Object.entries(SECTIONS).map(([title, files]) => {
    const own = files.split(' ').flatMap((file) => nodes.filter((node) => fileOf(node) === file));
    return `## ${title}\n\n${sectionBody(own)}\n`;
  });
  return `\n${contents.join(' · ')}\n\n${sections.join('\n')}\n`;
}
