import { handleOf, readTensor, type Tensor } from './tensor.js';
import { TensorError } from '../base/errors.js';
import { core } from '../runtime/core.js';
import {
  begin,
  readList,
  readNumber,
  request,
  send,
  writeAll,
  writeNumber,
  type Attribute,
} from '../runtime/message.js';

/** A tensor; a weak scalar, whose dtype follows the tensors beside it; or an omitted input. */
export type Input = Tensor | number | bigint | undefined;

/** As `OperandTag` in bindings/operators.cpp. */
const enum OperandTag {
  Omitted,
  Handle,
  Number,
  BigInt,
}

const NO_ATTRIBUTES: readonly Attribute[] = [];
const opIds = new Map<string, number>();

function opId(name: string): number {
  let id = opIds.get(name);
  if (id === undefined) {
    request(core().findOp, name);
    id = readNumber();
    opIds.set(name, id);
  }
  return id;
}

function writeInput(input: Input): void {
  if (typeof input === 'object') {
    writeNumber(OperandTag.Handle);
    writeNumber(handleOf(input));
  } else if (typeof input === 'number') {
    writeNumber(OperandTag.Number);
    writeNumber(input);
  } else if (input === undefined) {
    writeNumber(OperandTag.Omitted);
  } else if (input < -(2n ** 63n) || input >= 2n ** 64n) {
    throw new TensorError('value', `${String(input)} does not fit 64 bits`);
  } else {
    writeAll([OperandTag.BigInt, Number(input >> 32n), Number(input & 0xffffffffn)]);
  }
}

function sendCall(
  op: string,
  inputs: readonly Input[],
  attributes: readonly Attribute[],
  mayTrace: boolean,
): void {
  const id = opId(op);
  begin();
  writeNumber(id);
  writeNumber(Number(mayTrace));
  writeNumber(inputs.length);
  for (const input of inputs) writeInput(input);
  writeAll(attributes);
  send(core().apply);
}

/**
 * Runs the operator that src/ops/registry.cpp lists as `op`, or adds it to a graph if an input is
 * symbolic. The attributes are in the order of its `attributes()`. Use it inside `call`.
 */
export function applyAll(
  op: string,
  inputs: readonly Input[],
  attributes = NO_ATTRIBUTES,
): Tensor[] {
  sendCall(op, inputs, attributes, true);
  return readList(readTensor);
}

/** The first output of `applyAll`. */
export function apply(op: string, inputs: readonly Input[], attributes = NO_ATTRIBUTES): Tensor {
  sendCall(op, inputs, attributes, true);
  const count = readNumber();
  const first = readTensor();
  // The others get handles only so that `call` frees them.
  for (let i = 1; i < count; i++) readTensor();
  return first;
}

/** `applyAll` for a call that writes into an input or reads its result: it refuses symbolic values. */
export function applyNow(
  op: string,
  inputs: readonly Input[],
  attributes = NO_ATTRIBUTES,
): Tensor[] {
  sendCall(op, inputs, attributes, false);
  return readList(readTensor);
}
