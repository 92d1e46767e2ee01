import { show, tagOf, TensorError } from '../base/errors.js';
import { lastSeenHeap } from './message.js';
import { recent, Resource } from './resource.js';

const MOST_UNREGISTERED = 256;

/** Only a getter that calls the library without end gets this deep. A stack that overflowed inside
 * wasm would skip its destructors. */
const MOST_NESTED_CALLS = 64;

let openScopes = 0;
let openCalls = 0;
let registrationIsQueued = false;
let heapAtStart: Float64Array;

/** Where the innermost scope's part of `recent` starts. */
let innermostMark = 0;
let pruneAtLength = MOST_UNREGISTERED;

/** The buffer that the heap had when the outermost call began. */
export function heapAtCallStart(): ArrayBufferLike {
  return heapAtStart.buffer;
}

/** Drops the disposed entries, which a long loop inside one scope would pile up. */
function prune(): void {
  for (const resource of recent.splice(innermostMark)) {
    if (Resource.handleOf(resource)) recent.push(resource);
  }
  pruneAtLength = 2 * recent.length + MOST_UNREGISTERED;
}

function closeScope(): void {
  if (--openScopes > 0) {
    if (recent.length >= pruneAtLength) prune();
    return;
  }
  pruneAtLength = MOST_UNREGISTERED;
  if (recent.length >= MOST_UNREGISTERED) {
    Resource.registerRecent();
  } else if (!registrationIsQueued) {
    registrationIsQueued = true;
    void Promise.resolve().then(() => {
      registrationIsQueued = false;
      Resource.registerRecent();
    });
  }
}

function isPlainObject(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Everything that can be reached through arrays and plain objects, however deep or cyclic. */
function reachableFrom(root: unknown): Set<unknown> {
  const reached = new Set([root]);
  for (const value of reached) {
    if (typeof value !== 'object' || value === null) continue;
    if (!Array.isArray(value) && !isPlainObject(value)) continue;
    for (const entry of Object.values(value) as unknown[]) {
      if (typeof entry === 'object') reached.add(entry);
    }
  }
  return reached;
}

/** Disposes what was made since `mark`, but for what `result` holds. */
function sweep(mark: number, result: unknown): void {
  if (recent.length === mark || (recent.length === mark + 1 && recent[mark] === result)) return;
  const kept = reachableFrom(result);
  for (const resource of recent.splice(mark)) {
    if (kept.has(resource)) recent.push(resource);
    else resource.dispose();
  }
}

function owning<T>(body: () => T): T {
  const outerMark = innermostMark;
  const mark = (innermostMark = recent.length);
  openScopes++;
  try {
    const result = body();
    sweep(mark, result);
    return result;
  } catch (error) {
    sweep(mark, undefined);
    throw error;
  } finally {
    innermostMark = outerMark;
    closeScope();
  }
}

/** Puts the function's name in front, and wraps what a user's getter or the engine threw. */
export function attributed(name: string, error: unknown): TensorError {
  let reason = 'a getter or a proxy threw';
  try {
    if (error instanceof TensorError) {
      const header = `${error.name}: ${error.message}`;
      error.message = `${name}: ${error.message}`;
      error.stack = error.stack?.replace(header, () => `${error.name}: ${error.message}`);
      return error;
    }
    reason = error instanceof Error ? String(error.message) : show(error);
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

/**
 * The body of a public function. It frees the temporaries that `body` made, and names the function
 * in any error; when one public function calls another, the outer name is given.
 */
export function call<T>(name: string, body: () => T): T {
  if (openCalls === MOST_NESTED_CALLS) {
    throw new TensorError('value', 'a getter or a proxy keeps calling back into the library');
  }
  const isOutermost = openCalls++ === 0;
  if (isOutermost) heapAtStart = lastSeenHeap();
  try {
    return isOutermost ? owning(body) : body();
  } catch (error) {
    throw isOutermost ? attributed(name, error) : error;
  } finally {
    openCalls--;
  }
}

/**
 * Runs `fn`, then disposes every tensor and graph that it made and did not return, also if it throws.
 * Returned arrays and plain objects are searched. `fn` must be synchronous.
 */
export function scope<T>(fn: () => T): T {
  return scopeOf('scope', fn, (invoke) => invoke());
}

/**
 * Runs `body` in a scope, handing it a user's function that is checked to be synchronous. That
 * function's own errors pass unchanged.
 */
export function scopeOf<Arguments extends unknown[], Result, T>(
  name: string,
  fn: (...values: Arguments) => Result,
  body: (invoke: (...values: Arguments) => Result) => T,
): T {
  const refuseLate = (): never => {
    const reason = 'what it makes after an await or a yield could not be tracked';
    throw new TensorError('value', `the function must be synchronous, since ${reason}`);
  };
  call(name, () => {
    if (typeof fn !== 'function') {
      throw new TensorError('value', `expected a function, not ${show(fn)}`);
    }
    if (/Async|Generator/.test(tagOf(fn))) refuseLate();
  });
  return owning(() =>
    body((...values) => {
      const result = fn(...values);
      call(name, () => {
        if (tagOf(result) !== 'Promise') return;
        // It will probably fail on a disposed tensor; that is this same mistake, reported here.
        (result as Promise<unknown>).catch(() => undefined);
        refuseLate();
      });
      return result;
    }),
  );
}
