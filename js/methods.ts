import { format } from './convert/print.js';
import * as functions from './functions/index.js';
import { Tensor } from './tensor/tensor.js';

type Functions = typeof functions;

/** The functions whose first argument is not a tensor. */
const NOT_METHODS = [
  'tensor',
  'zeros',
  'ones',
  'full',
  'arange',
  'concat',
  'stack',
  'fromNpy',
] as const;

/** Each function whose first argument is a tensor, without that argument. */
export type TensorMethods = {
  [
    Name in keyof Functions as Exclude<Name, (typeof NOT_METHODS)[number]>
  ]: Functions[Name] extends (x: never, ...rest: infer Rest) => infer Result
    ? (...rest: Rest) => Result
    : never;
};

function define(name: PropertyKey, method: (this: Tensor, ...rest: unknown[]) => unknown): void {
  Object.defineProperty(Tensor.prototype, name, {
    value: method,
    writable: true,
    configurable: true,
  });
}

/** Adds the methods here, since the functions behind them import the class. */
export function installMethods(): void {
  for (const [name, fn] of Object.entries<(...all: never[]) => unknown>(functions)) {
    if ((NOT_METHODS as readonly string[]).includes(name)) continue;
    define(name, function (...rest) {
      return fn(this as never, ...(rest as never[]));
    });
  }
  for (const name of ['toString', Symbol.for('nodejs.util.inspect.custom')]) {
    define(name, function () {
      return format(this);
    });
  }
  // Without it, `x.max() > 0.5` would compare the printed text, and always be false.
  define(Symbol.toPrimitive, function (hint) {
    return hint === 'number' ? Number(functions.item(this)) : format(this);
  });
}
