// The stack of open scopes, each of which owns a suffix of `recent`.

import { tagOf } from '../base/errors.js';
import { recent, Resource } from './resource.js';

const MOST_UNREGISTERED = 256;

let openScopes = 0;
let registrationIsQueued = false;

/** Where the innermost scope's part of `recent` starts. */
let innermostMark = 0;
let pruneAtLength = MOST_UNREGISTERED;

/** Drops the disposed and the kept entries, which a long loop inside one scope would pile up. */
function prune(): void {
  for (const resource of recent.splice(innermostMark)) {
    if (Resource.isScoped(resource)) recent.push(resource);
  }
  pruneAtLength = 2 * recent.length + MOST_UNREGISTERED;
}

function registerRecent(): void {
  for (let resource = recent.pop(); resource; resource = recent.pop()) Resource.register(resource);
}

function closeScope(): void {
  if (--openScopes > 0) {
    if (recent.length >= pruneAtLength) prune();
    return;
  }
  pruneAtLength = MOST_UNREGISTERED;
  if (recent.length >= MOST_UNREGISTERED) {
    registerRecent();
  } else if (!registrationIsQueued) {
    registrationIsQueued = true;
    void Promise.resolve().then(() => {
      registrationIsQueued = false;
      registerRecent();
    });
  }
}

function entriesOf(value: unknown): Iterable<unknown> {
  if (value instanceof Resource) return [];
  const tag = tagOf(value);
  if (tag === 'Map' || tag === 'Set') return (value as Set<unknown>).values();
  return tag === 'Array' || tag === 'Object' ? Object.values(value as object) : [];
}

/** Everything that can be reached through arrays, objects, maps and sets, however deep or cyclic. */
export function reachableFrom(root: unknown): Set<unknown> {
  const reached = new Set([root]);
  for (const value of reached) {
    for (const entry of entriesOf(value)) {
      if (typeof entry === 'object') reached.add(entry);
    }
  }
  return reached;
}

/** Disposes what was made since `mark`, but for what `result` holds. */
function sweep(mark: number, result: unknown): void {
  if (recent.length === mark || (recent.length === mark + 1 && recent[mark] === result)) return;
  const returned = reachableFrom(result);
  for (const resource of recent.splice(mark)) {
    if (returned.has(resource)) recent.push(resource);
    else if (Resource.isScoped(resource)) resource.dispose();
  }
}

/** Runs `body` in a scope: what it makes, and neither returns nor keeps, is disposed. */
export function owning<T, Arguments extends unknown[] = []>(
  body: (...given: Arguments) => T,
  given = [] as unknown as Arguments,
): T {
  const outerMark = innermostMark;
  const mark = (innermostMark = recent.length);
  openScopes++;
  try {
    const result = body(...given);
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
