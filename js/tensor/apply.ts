import { OperandTag } from '../base/constants.generated.js';
import { TensorError } from '../base/errors.js';
import { core } from '../runtime/core.js';
import {
  begin,
  readList,
  readNumber,
  send,
  writeAll,
  writeNumber,
  type Operator,
} from '../runtime/message.js';
import { handleOf, readTensor, type Tensor } from './tensor.js';

/** A tensor; a weak scalar, whose dtype follows the tensors beside it; or an omitted input. */
export type Input = Tensor | number | bigint | undefined;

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

function sendCall(op: Operator, inputs: readonly Input[], mayTrace: boolean): void {
  begin();
  writeNumber(Number(mayTrace));
  writeNumber(inputs.length);
  for (const input of inputs) writeInput(input);
  writeAll(op);
  send(core().apply);
}

/** Runs the operator, or adds it to a graph if an input is symbolic. Use it inside a call. */
export function applyAll(op: Operator, inputs: readonly Input[]): Tensor[] {
  sendCall(op, inputs, true);
  return readList(readTensor);
}

/** The first output of `applyAll`. */
export function apply(op: Operator, inputs: readonly Input[]): Tensor {
  sendCall(op, inputs, true);
  const count = readNumber();
  const first = readTensor();
  // The others get handles only so that the call frees them.
  for (let i = 1; i < count; i++) readTensor();
  return first;
}

/** `applyAll` for a call that writes into an input or reads its result: it refuses symbolic values. */
export function applyNow(op: Operator, inputs: readonly Input[]): Tensor[] {
  sendCall(op, inputs, false);
  return readList(readTensor);
}
