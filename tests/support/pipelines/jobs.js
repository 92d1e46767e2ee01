// What each transformers.js pipeline is asked to do, in a page or in Node, and how two runtimes'
// answers are compared. An answer is `{ text, numbers }`, and for generation also `tokens`.

export const SENTENCES = [
  'The film was a delight from its first scene to its last.',
  'I waited an hour for cold soup, and nobody apologised.',
  'The manual is muddled, and half of its examples fail.',
  'The trains to the coast are fast, clean and always on time.',
];
export const PROMPT = 'Once upon a time, in a small village by the sea, there lived';
export const NEW_TOKENS = 40;

/** A traffic light and a ball on a street, as RGB bytes. */
function drawStreet(width, height) {
  const disc = (cx, cy, r) => (x, y) => Math.hypot(x - cx, y - cy) < r;
  const box = (left, top, right, bottom) => (x, y) =>
    x > left && x < right && y > top && y < bottom;
  const frontToBack = [
    [disc(200, 105, 26), [250, 40, 30]],
    [disc(200, 170, 26), [240, 180, 20]],
    [disc(200, 235, 26), [20, 200, 90]],
    [box(160, 65, 240, 275), [25, 25, 28]],
    [box(192, 270, 208, 420), [70, 72, 75]],
    [disc(470, 390, 45), [245, 130, 20]],
    [box(-1, 370, width, height), [115, 115, 120]],
    [() => true, [150, 195, 240]],
  ];
  const pixels = new Uint8ClampedArray(width * height * 3);
  for (let i = 0; i < width * height; i++) {
    const [x, y] = [i % width, Math.floor(i / width)];
    const [, colour] = frontToBack.find(([covers]) => covers(x, y));
    for (let c = 0; c < 3; c++) pixels[3 * i + c] = colour[c] + y / 24 - x / 40;
  }
  return pixels;
}

const street = ({ RawImage }) => new RawImage(drawStreet(640, 480), 640, 480, 3);
const embedding = (tensor) => ({ text: String(tensor.dims), numbers: Array.from(tensor.data) });

/** `input` is made once, from the transformers.js module and a spoken sentence. */
const JOBS = {
  'feature-extraction': {
    input: () => SENTENCES,
    options: { pooling: 'mean', normalize: true },
    answer: embedding,
  },
  'text-classification': {
    input: () => SENTENCES,
    answer: (list) => ({
      text: String(list.map(({ label }) => label)),
      numbers: list.map(({ score }) => score),
    }),
  },
  'text-generation': {
    input: () => PROMPT,
    options: { max_new_tokens: NEW_TOKENS, min_new_tokens: NEW_TOKENS, do_sample: false },
    textOf: ([first]) => first.generated_text,
  },
  'text2text-generation': {
    input: () => `translate English to German: ${SENTENCES[3]}`,
    options: { max_new_tokens: NEW_TOKENS },
    textOf: ([first]) => first.generated_text,
  },
  'automatic-speech-recognition': {
    input: (_, speech) => speech,
    options: { language: 'en', task: 'transcribe', max_new_tokens: NEW_TOKENS },
    textOf: ({ text }) => text,
  },
  'image-classification': {
    input: street,
    options: { top_k: 1000 },
    answer: (list) => ({
      text: list[0].label,
      numbers: list.toSorted((a, b) => (a.label < b.label ? -1 : 1)).map(({ score }) => score),
    }),
  },
  'image-feature-extraction': { input: street, answer: embedding },
  'object-detection': {
    input: street,
    options: { threshold: 0.9, percentage: true },
    answer: (list) => ({
      text: String(list.map(({ label }) => label)),
      numbers: list.flatMap(({ score, box }) => [score, ...Object.values(box)]),
    }),
  },
};

/**
 * Rounding may decide a near tie, after which two texts share nothing. So a runtime is made to
 * follow the reference's tokens, and its answer is the probability that it gave each of them.
 */
async function followTokens(generate, followed) {
  const [tokens, numbers] = [[], []];
  const observe = (_, logits) => {
    const { data } = logits;
    let [best, total] = [0, 0];
    for (let i = 0; i < data.length; i++) if (data[i] > data[best]) best = i;
    for (let i = 0; i < data.length; i++) total += Math.exp(data[i] - data[best]);
    const token = followed?.[tokens.length] ?? best;
    tokens.push(best);
    numbers.push(Math.exp(data[token] - data[best]) / total);
    data[token] = data[best] + 1;
    return logits;
  };
  return { text: await generate({ logits_processor: [observe] }), tokens, numbers };
}

/** Loads a pipeline from the folder or URL `models`. */
export async function openJob(transformers, { task, model, dtype }, { models, speech }) {
  Object.assign(transformers.env, {
    localModelPath: models,
    allowLocalModels: true,
    allowRemoteModels: false,
    useBrowserCache: false,
  });
  const pipe = await transformers.pipeline(task, model, { dtype });
  const { input, options, answer, textOf } = JOBS[task];
  const given = input(transformers, speech);
  const run = (more) => pipe(given, { ...options, ...more });
  return {
    run,
    answer: async (tokens) =>
      answer ? answer(await run()) : followTokens((more) => run(more).then(textOf), tokens),
    close: () => pipe.dispose(),
  };
}

/** The root mean square of the differences, over that of the reference's numbers. */
export function distance(actual, expected) {
  const norm = (list) => Math.sqrt(list.reduce((sum, value) => sum + value * value, 0));
  const differences = expected.numbers.map((value, i) => actual.numbers[i] - value);
  return norm(differences) / norm(expected.numbers);
}

/** Activations that are quantised round one way or the other on a difference in the last bit. */
const TOLERANCES = { fp32: 1e-3, fp16: 1e-2, q4: 0.05, q8: 0.1 };

/** Says how an answer differs from the reference's, if it does. */
export function disagreement(actual, expected, { dtype, tolerance = TOLERANCES[dtype] }) {
  if (actual.text !== expected.text) return `'${actual.text}', not '${expected.text}'`;
  const error = distance(actual, expected);
  return error <= tolerance ? undefined : `off by ${error.toPrecision(2)}`;
}
