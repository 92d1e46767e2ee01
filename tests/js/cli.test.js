import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { root } from '../../scripts/lib/run.js';
import { graph, model, node, tensor, value } from '../support/onnx/build.js';
import { field, message } from '../support/onnx/protobuf.js';

const { bin, version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const folder = mkdtempSync(join(tmpdir(), 'stridewise-'));
after(() => rmSync(folder, { recursive: true }));

function inspect(bytes, ...options) {
  writeFileSync(join(folder, 'm.onnx'), bytes);
  const args = [join(root, bin.stridewise), 'inspect', 'm.onnx', ...options];
  return spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
}

const inputs = [value('x', 'float32', ['batch', 3])];
const small = model({
  inputs,
  nodes: [node('Identity', ['x'], ['same']), node('Relu', ['same'], ['y'])],
});

test('inspect prints inputs, outputs, operators and times', () => {
  const { status, stdout } = inspect(small, '--profile');
  assert.equal(status, 0);
  assert.match(
    stdout,
    /Inputs\n {2}x {2}float32\[batch, 3\]\n\nOutputs\n {2}y {2}float32\[batch, 3\]/,
  );
  assert.match(stdout, /Identity +1 +0\n +Relu +1 +1\n +total +2 +1/);
  assert.match(stdout, /zeros of x \[1, 3\]\n +Relu +\d+\.\d+ ms/);
});

test('--json gives the same, and sizes can be set', () => {
  for (const setting of ['--dim=batch=5', '--shape=x=5,3']) {
    const { profile, ...report } = JSON.parse(
      inspect(small, '--json', '--profile', setting).stdout,
    );
    const type = { dtype: 'float32', shape: [5, 3] };
    const operators = { before: { Identity: 1, Relu: 1 }, after: { Relu: 1 } };
    assert.deepEqual(report, {
      inputs: { x: type },
      outputs: { y: type },
      operators,
      unsupported: [],
    });
    assert.deepEqual([profile.shapes, Object.keys(profile.ms)], [{ x: [5, 3] }, ['Relu']]);
  }
});

test('what is unsupported is listed, without its control characters', () => {
  const bytes = model({
    inputs,
    nodes: [node('Bogus', ['x'], ['d']), node('\x1b[2J', ['d'], ['y'])],
  });
  const { status, stdout } = inspect(bytes);
  const ports = 'Inputs\n  x  float32[batch, 3]\n\nOutputs\n  y  ?\n\n';
  assert.equal(status, 1);
  assert.equal(stdout, `${ports}Unsupported\n  operator \ufffd[2J\n  operator Bogus\n`);
  assert.equal(JSON.parse(inspect(bytes, '--json').stdout).unsupported[1], 'operator Bogus');
});

test('--value chooses a branch, whose nodes are counted and timed', () => {
  const branch = (opType, ...more) => ({
    graph: graph({ nodes: [node(opType, ['x', ...more], ['t'])], outputs: ['t'] }),
  });
  const bytes = model({
    inputs: [...inputs, value('big', 'bool', [])],
    weights: [tensor('six', 'int64', [1], [6])],
    nodes: [
      node('If', ['big'], ['y'], {
        then_branch: branch('Reshape', 'six'),
        else_branch: branch('Exp'),
      }),
    ],
  });
  const { operators, profile } = JSON.parse(inspect(bytes, '--json', '--profile').stdout);
  assert.deepEqual(operators.after, { If: 1, Reshape: 1, Exp: 1 });
  assert.equal(profile.ms.Reshape, 0);
  const { stderr } = inspect(bytes, '--profile', '--value', 'big=1');
  assert.match(stderr, /cannot reshape .* guessed as 1; set them with --dim or --shape/);
  assert.equal(inspect(bytes, '--profile', '--value', 'big=1', '--dim', 'batch=2').status, 0);
});

test('--version and the metadata are printed', () => {
  assert.equal(inspect(small, '--version').stdout, `${version}\n`);
  const entry = field(14, message(field(1, 'sample_rate'), field(2, '16000')));
  assert.match(inspect(message(small, entry)).stdout, /Metadata\n {2}sample_rate {2}16000\n/);
});

test('a mistake gets its cause and no stack trace', () => {
  const cases = [
    [inspect('<html>'), /an HTML page/],
    [inspect(small, '--dim', 'bacth=1'), /no input has a dimension named bacth/],
    [inspect(small, '--dim', 'batch'), /"batch" is malformed/],
    [inspect(small, '--profile', '--value', 'x=a'), /"x=a" is malformed/],
    [inspect(small, '--profile', '--value', 'z=1'), /no input is named z/],
    [inspect(small, '--fast'), /Unknown option '--fast'/],
    [inspect(small, 'other.onnx'), /^Usage/],
  ];
  for (const [{ status, stdout, stderr }, cause] of cases) {
    assert.deepEqual([status > 0, stdout], [true, '']);
    assert.match(stderr, cause);
    assert.doesNotMatch(stderr, /\n +at /);
  }
});
