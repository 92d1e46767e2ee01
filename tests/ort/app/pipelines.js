import { openJob } from './jobs.js';

export const PIPELINES = [
  { task: 'feature-extraction', model: 'Xenova/all-MiniLM-L6-v2', dtype: 'q8' },
  { task: 'automatic-speech-recognition', model: 'Xenova/whisper-tiny', dtype: 'q8' },
];

/** The answer of each pipeline. */
export async function runPipelines(transformers, { models, speech, expected }) {
  const answers = [];
  for (const [i, pipeline] of PIPELINES.entries()) {
    const job = await openJob(transformers, pipeline, { models, speech });
    answers.push(await job.answer(expected?.[i].tokens));
    await job.close();
  }
  return answers;
}
