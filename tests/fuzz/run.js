// Usage: npm run fuzz -- [onnx] [npy] [index] [--seconds 600]
// Fuzzes each target under the sanitizers, then replays what it found in the wasm build, whose
// sizes have only 32 bits. The corpus grows in build/fuzz/corpus, and findings land in build/fuzz.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';

import { buildFuzzer } from '../../scripts/lib/cmake.js';
import { buildPackage } from '../../scripts/lib/package-build.js';
import { announce, main, run, ScriptError } from '../../scripts/lib/run.js';
import { toolchain } from '../../scripts/lib/toolchain.js';
import { seeds } from './seeds.js';

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { seconds: { type: 'string', default: '600' } },
    allowPositionals: true,
  });
  const unknown = positionals.find((name) => !Object.hasOwn(seeds, name));
  if (unknown) throw new ScriptError(`${unknown} is not one of ${Object.keys(seeds).join(', ')}`);
  await buildPackage('dev');
  const fuzzer = buildFuzzer();

  for (const [target, seedsOf] of Object.entries(seeds)) {
    if (positionals.length > 0 && !positionals.includes(target)) continue;
    announce(`Fuzzing ${target} for ${values.seconds} s`);
    const corpus = join(dirname(fuzzer), 'corpus', target);
    mkdirSync(corpus, { recursive: true });
    seedsOf().forEach((seed, i) => writeFileSync(join(corpus, `seed-${i}`), seed));
    const options = [
      `-max_total_time=${values.seconds}`,
      `-artifact_prefix=${join(dirname(fuzzer), target)}-`,
      ...['-timeout=30', '-max_len=4096', '-verbosity=0', '-print_funcs=0', '-print_final_stats=1'],
    ];
    run(fuzzer, [`--${target}`, ...options, corpus], { env: toolchain() });
    run(process.execPath, ['tests/fuzz/replay.js', target, corpus]);
  }
});
