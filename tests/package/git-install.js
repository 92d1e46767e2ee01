// Installs the committed HEAD from a git URL, which builds it from nothing: `npm run test:git`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { root } from '../../scripts/lib/run.js';
import { JOB_RESULT } from './app/job.js';
import { createProject, evaluate, runIn } from './install.js';

test('an install from a git URL runs the core operators', () => {
  const project = createProject();
  runIn(project, 'npm', ['install', '--no-audit', '--no-fund', `git+${pathToFileURL(root)}`]);
  const source = `
    import * as sw from 'stridewise';
    import { job } from './job.js';
    console.log(JSON.stringify(await job(sw)));`;
  assert.deepEqual(evaluate(project, source), JOB_RESULT);
});
