// Writes the table of ONNX operators into the docs, from the built package.
import { readFileSync, writeFileSync } from 'node:fs';
import * as sw from 'stridewise';
import { docPath, withOperatorTable } from './lib/operator-table.js';

await sw.init();
writeFileSync(docPath, withOperatorTable(readFileSync(docPath, 'utf8'), sw.onnxOperators()));
