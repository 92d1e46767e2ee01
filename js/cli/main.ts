#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { inspect } from './inspect.js';
import { printable, printReport } from './print.js';

const USAGE = `Usage: stridewise inspect MODEL.onnx [options]

Prints a model's inputs, outputs and operators, or what it needs that is not supported.

  --profile              run it on zeros, and add the time per operator
  --dim NAME=SIZE        set a named dimension; any that is left open is profiled at 1
  --shape INPUT=1,3,64   set the shape of an input
  --value INPUT=16000    set the elements of an input: one number for all, or a list
  --json                 print JSON
  --version              print the version`;

function parseSetting(setting: string, form: RegExp): [string, number[]] {
  const [, name, sizes] = form.exec(setting) ?? [];
  const numbers = sizes ? sizes.split(',').map(Number) : [];
  if (!name || numbers.includes(NaN)) throw new Error(`"${setting}" is malformed; see --help`);
  return [name, numbers];
}

function packageVersion(): string {
  const manifest = readFileSync(join(__dirname, '../package.json'), 'utf8');
  return (JSON.parse(manifest) as { version: string }).version;
}

/** Gives the exit status. */
async function main(): Promise<number> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      profile: { type: 'boolean', default: false },
      dim: { type: 'string', multiple: true, default: [] },
      shape: { type: 'string', multiple: true, default: [] },
      value: { type: 'string', multiple: true, default: [] },
      version: { type: 'boolean', short: 'v' },
      json: { type: 'boolean' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help || values.version) {
    console.log(values.help ? USAGE : packageVersion());
    return 0;
  }
  if (positionals.length !== 2 || positionals[0] !== 'inspect') {
    console.error(USAGE);
    return 2;
  }
  const dims = values.dim.map((setting) => parseSetting(setting, /^(.+)=(\d+)$/));
  const settings = {
    dims: new Map(dims.map(([name, [size]]) => [name, size])),
    shapes: new Map(values.shape.map((setting) => parseSetting(setting, /^(.+)=(\d+(?:,\d+)*)?$/))),
    values: new Map(
      values.value.map((setting) => parseSetting(setting, /^(.+)=([^,=]+(?:,[^,=]+)*)$/)),
    ),
  };
  const report = await inspect(positionals[1], settings, values.profile);
  console.log(values.json ? JSON.stringify(report, undefined, 2) : printReport(report));
  return report.unsupported.length > 0 ? 1 : 0;
}

main().then(
  (status) => (process.exitCode = status),
  (error: unknown) => {
    console.error(`stridewise: ${printable((error as Error).message)}`);
    process.exitCode = 1;
  },
);
