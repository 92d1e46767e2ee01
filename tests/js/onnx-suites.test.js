// ONNX's own test suites. ONNX_CASES is a pattern that picks cases by name.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import * as sw from 'stridewise';
import { skipUnless } from '../support/needs.js';
import { checkCase, isChosen } from '../support/onnx/check-case.js';
import { isInOurDTypes, readPorts } from '../support/onnx/test-data.js';
import { fetchWheel, readSuites } from '../support/onnx/wheel.js';

await sw.init();

const ONNX_TOLERANCE = { relative: 1e-3, absolute: 1e-7 };

/** Cases that run, but whose recorded values ONNX Runtime does not give either. */
const DISPUTED = [
  // They place the samples by the unrounded length; later releases changed them.
  /^node\/test_resize_downsample_scales_(cubic|linear)_align_corners$/,
  // It counts the indices in another shape than the one asked for, unlike PyTorch, which writes them.
  /^node\/test_maxunpool_export_with_output_shape$/,
];

/** Their recorded values are one draw of NumPy's, so only their types and range can be checked. */
const isRandom = (name) => name.startsWith('node/test_bernoulli');

const listPath = new URL('onnx-suites-refused.txt', import.meta.url);
const refused = new Set(readFileSync(listPath, 'utf8').split('\n').filter(Boolean));

let wheel;
let skip = false;
try {
  wheel = fetchWheel();
} catch (error) {
  skip = skipUnless(false, `pip could not fetch ONNX's wheel: ${error.message}`);
}

/** Gives what went wrong, if anything. */
async function failureOf(testCase, tolerance) {
  try {
    for (const optimize of [false, true]) await checkCase(testCase, tolerance, { optimize });
  } catch (error) {
    return error;
  }
}

function isAsListed(name, failure) {
  if (DISPUTED.some((pattern) => pattern.test(name)))
    return failure instanceof assert.AssertionError;
  return refused.has(name) ? failure instanceof sw.TensorError : !failure;
}

test("ONNX's suites pass, optimised or not, but for the listed refusals", { skip }, async (t) => {
  const cases = readSuites(wheel, isChosen);
  assert.ok(cases.size > 0, 'no case matches ONNX_CASES');
  const surprises = [...refused]
    .filter((name) => isChosen(name) && !cases.has(name))
    .map((name) => `${name}: it is listed, but there is no such case`);
  const counts = { all: 0, passed: 0 };
  for (const [name, testCase] of cases) {
    const { inputs, outputs } = readPorts(testCase.model);
    // No tensor could feed or read such a port.
    if (![...inputs, ...outputs].every(({ type }) => isInOurDTypes(type))) continue;
    const failure = await failureOf(testCase, isRandom(name) ? { absolute: 1 } : ONNX_TOLERANCE);
    counts.all++;
    if (!failure && !isRandom(name)) counts.passed++;
    if (!failure && process.env.ONNX_SHRINK) refused.delete(name);
    if (isAsListed(name, failure)) continue;
    const what = failure?.message ?? 'it passes now; ONNX_SHRINK=1 takes it off the list';
    surprises.push(`${name}: ${what.replace(/\s+/g, ' ').slice(0, 300)}`);
  }
  if (process.env.ONNX_SHRINK) writeFileSync(listPath, [...refused, ''].join('\n'));
  t.diagnostic(`${counts.passed} of the ${counts.all} cases whose ports have our dtypes pass`);
  if (surprises.length > 0) assert.fail(surprises.join('\n'));
  assert.equal(sw.memory().bytes, 0);
});
