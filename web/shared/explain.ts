import { TensorError } from 'stridewise';
import { messageOf } from './format.js';

/** An error as a sentence for a visitor, who made no call and can free no tensor. */
export function explain(error: unknown): string {
  if (!(error instanceof TensorError)) return messageOf(error).replace(/(?<!\.)$/, '.');
  if (error.code === 'memory') return 'It needs more memory than a page can have.';
  const reason = error.message.replace(/^\w+: /, '');
  return `${reason[0].toUpperCase()}${reason.slice(1)}.`;
}
