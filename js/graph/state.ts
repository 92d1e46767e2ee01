import { record, refuse } from '../base/arguments.js';
import { show, showList, TensorError } from '../base/errors.js';
import { cast } from '../convert/into-heap.js';
import { zeros } from '../functions/layout/create.js';
import { about } from '../runtime/call.js';
import { dispose, keep } from '../runtime/lifetime.js';
import { FROM_REPLY, Resource } from '../runtime/resource.js';
import { isTracing } from '../tensor/open-trace.js';
import type { Tensor } from '../tensor/tensor.js';
import { showShape } from '../tensor/type.js';
import type { NamedType } from './nodes.js';
import { convertFeed, liveHandle, runGraph, type Feed, type Ports } from './ports.js';

type Feeds = Record<string, unknown>;

/** What a stateful graph is made from. It owns the tensors. */
export interface StateSetup {
  ports: Ports;
  /** Each input, and the output that becomes its next value. */
  links: [input: string, output: string][];
  initial: Record<string, Tensor | Tensor[] | null>;
}

function zerosFor({ name, dtype, shape, sequence, optional }: NamedType): Tensor | Tensor[] | null {
  if (optional) return null;
  if (sequence) return [];
  if (shape?.every((size) => typeof size === 'number')) return zeros(shape, { dtype });
  const reason = `its shape, ${showShape(shape)}, is not known`;
  throw new TensorError('value', `input ${show(name)} needs an initial value, since ${reason}`);
}

/** Checks the arguments of `withState`, and copies the initial feeds. */
export function setUpState(ports: Ports, links: unknown, initialFeeds: unknown = {}): StateSetup {
  const { inputs, places, outputNames } = ports;
  const inputNamed = (name: string): NamedType =>
    inputs[
      places.get(name) ?? refuse('each input', `one of ${showList([...places.keys()])}`, name)
    ];
  const initial = new Map<string, Tensor | Tensor[] | null>();
  for (const [name, value] of Object.entries(record('the initial feeds', initialFeeds))) {
    const type = inputNamed(name);
    const feed = about('input', name, () => convertFeed(value, type));
    const copied = typeof feed === 'number' ? null : [feed].flat().map((x) => cast(x));
    initial.set(name, copied && (type.sequence ? copied : copied[0]));
  }
  const pairs = Object.entries(record('the state', links)).map(([input, output]) => {
    if (!initial.has(input)) initial.set(input, zerosFor(inputNamed(input)));
    const known = outputNames.find((name) => name === output);
    const role = `the output for ${show(input)}`;
    return [input, known ?? refuse(role, `one of ${showList(outputNames)}`, output)] as [
      string,
      string,
    ];
  });
  return { ports, links: pairs, initial: Object.fromEntries(initial) };
}

/**
 * A graph that feeds some of its outputs back as inputs, from run to run. A graph's `withState` makes one. It
 * owns that state, and keeps the weights alive.
 */
export class StatefulGraph<
  Input extends string = string,
  Output extends string = string,
> extends Resource {
  #setup: StateSetup;
  /** What the last run gave for each input of the state; nothing before the first. */
  #state: Record<string, Tensor> = {};

  /** @internal Takes a handle to the graph from the reply. */
  constructor(key: typeof FROM_REPLY, setup: StateSetup) {
    super(key);
    this.#setup = setup;
    keep(setup.initial);
  }

  /** @internal As for a tensor. */
  get [Symbol.toStringTag](): string {
    return 'StatefulGraph';
  }

  /** The tensors that the next run will be fed, by input. They are only lent, until that run. */
  get state(): Record<string, Tensor> {
    liveHandle(this);
    return { ...(this.#setup.initial as Record<string, Tensor>), ...this.#state };
  }

  /**
   * Runs on the state and these feeds, and gives the outputs that are not state. A feed overrides the state or
   * an initial feed of its name, for this run. If it throws, the state is unchanged.
   */
  run(feeds?: Partial<Record<Input, Feed>>): Record<Output, Tensor> {
    liveHandle(this);
    if (isTracing())
      throw new TensorError('state', 'state cannot be kept inside graph(); run the graph itself');
    const { ports, links } = this.#setup;
    const given: Feeds = { ...record('the feeds', feeds ?? {}) };
    const outputs = runGraph(this, ports, { ...this.state, ...given }) as Record<string, Tensor>;
    this.reset();
    this.#state = keep(
      Object.fromEntries(links.map(([input, output]) => [input, outputs[output]])),
    );
    const fedBack = new Set(links.map(([, output]) => output));
    return Object.fromEntries(
      Object.entries(outputs).filter(([name]) => !fedBack.has(name)),
    ) as never;
  }

  /** Returns to the initial state, as for a new stream. */
  reset(): void {
    liveHandle(this);
    dispose(this.#state);
    this.#state = {};
  }

  /** Releases the state, and its hold on the graph. */
  override dispose(): void {
    super.dispose();
    dispose([this.#state, this.#setup.initial]);
  }
}
