import type { ModelFiles } from '../loading/load-files.js';

export interface EncoderFiles extends ModelFiles {
  tokenizer: File;
}

/** Tells the parts of an encoder by their names, among whatever else its repository holds. */
export function sortFiles(files: File[]): Partial<EncoderFiles> {
  const named = (pattern: RegExp): File[] => files.filter(({ name }) => pattern.test(name));
  const [model, second] = named(/\.onnx$/i);
  const [tokenizer] = named(/tokenizer(?!_config).*\.json$/i);
  if (second) throw new Error(`Choose one model, not both ${model.name} and ${second.name}.`);
  if (!model && !tokenizer) {
    throw new Error(`${files[0].name} is neither an .onnx file nor tokenizer.json.`);
  }
  return {
    ...(model && { model, others: named(/[._]data(_\d+)?$/i) }),
    ...(tokenizer && { tokenizer }),
  };
}

export const isWhole = (files: Partial<EncoderFiles>): files is EncoderFiles =>
  Boolean(files.model && files.tokenizer);
