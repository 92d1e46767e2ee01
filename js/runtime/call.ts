// One call into the library: its temporaries are freed, and its errors say whose they are.

import { show, showCause, TensorError } from '../base/errors.js';
import { memoryReport } from './heap.js';
import { owning } from './ownership.js';

/** Only a getter that calls the library without end gets this deep. A stack that overflowed inside
 * wasm would skip its destructors. */
const MOST_NESTED_CALLS = 64;

let openCalls = 0;

/**
 * Puts a name in front, and wraps what a user's getter or the engine threw. With `explain`, what that
 * gives for the message follows it.
 */
export function attributed(
  name: string,
  error: unknown,
  explain = (message: string): string => message,
): TensorError {
  let reason = 'a getter or a proxy threw';
  try {
    if (error instanceof TensorError) {
      const header = `${error.name}: ${error.message}`;
      error.message = `${name}: ${explain(error.message)}`;
      error.stack = error.stack?.replace(header, () => `${error.name}: ${error.message}`);
      return error;
    }
    reason = showCause(error);
  } catch {
    // What was thrown may itself throw when it is looked at.
  }
  return new TensorError('value', `${name}: ${reason}`, { cause: error });
}

/** Names a part of an argument, such as one input, in any error that reading it gives. */
export function about<T>(part: string, name: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw attributed(`${part} ${show(name)}`, error);
  }
}

/** Use it once the call's temporaries are gone, so that the counts are the user's own. */
function withMemoryReport(message: string): string {
  return message.includes('out of memory') ? `${message} (${memoryReport()})` : message;
}

/**
 * Runs `body` as the public function `name`. If that happens inside another, as from a getter, the
 * outer one owns the temporaries and gives its name.
 */
export function call<T, Arguments extends unknown[] = []>(
  name: string,
  body: (...given: Arguments) => T,
  given = [] as unknown as Arguments,
): T {
  if (openCalls === MOST_NESTED_CALLS) {
    throw new TensorError('value', 'a getter or a proxy keeps calling back into the library');
  }
  const isOutermost = openCalls++ === 0;
  try {
    return isOutermost ? owning(body, given) : body(...given);
  } catch (error) {
    throw isOutermost ? attributed(name, error, withMemoryReport) : error;
  } finally {
    openCalls--;
  }
}
