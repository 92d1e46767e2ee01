// Weights in ONNX's narrow types, with the values that their bits stand for.
import { tensorHeader } from './build.js';
import { field, message } from './protobuf.js';

const unsigned = (code) => code;
const signed = (bits) => (code) => (code << (32 - bits)) >> (32 - bits);

/** A float with a sign bit. `special` gives the value of a code that is no ordinary number. */
const floating = (bits, mantissaBits, bias, special) => (code) => {
  const sign = code >> (bits - 1) ? -1 : 1;
  const magnitude = code % 2 ** (bits - 1);
  const exponent = magnitude >> mantissaBits;
  const fraction = (magnitude % 2 ** mantissaBits) / 2 ** mantissaBits;
  const size = exponent === 0 ? 2 * fraction : 1 + fraction;
  return sign * (special?.(magnitude, code) ?? size * 2 ** (exponent - bias));
};
const ieee = (infinity) => (magnitude) =>
  magnitude < infinity ? undefined : magnitude === infinity ? Infinity : NaN;
const noNegativeZero = (_, code) => (code === 0x80 ? NaN : undefined);

const type = (code, bits, valueOf) => ({ code, bits, valueOf });

export const NARROW_TYPES = {
  float16: type(10, 16, floating(16, 10, 15, ieee(0x7c00))),
  bfloat16: type(16, 16, floating(16, 7, 127, ieee(0x7f80))),
  float8e4m3fn: type(
    17,
    8,
    floating(8, 3, 7, (magnitude) => (magnitude === 127 ? NaN : undefined)),
  ),
  float8e4m3fnuz: type(18, 8, floating(8, 3, 8, noNegativeZero)),
  float8e5m2: type(19, 8, floating(8, 2, 15, ieee(0x7c))),
  float8e5m2fnuz: type(20, 8, floating(8, 2, 16, noNegativeZero)),
  float4e2m1: type(23, 4, floating(4, 1, 1)),
  uint8: type(2, 8, unsigned),
  int8: type(3, 8, signed(8)),
  uint4: type(21, 4, unsigned),
  int4: type(22, 4, signed(4)),
  uint2: type(25, 2, unsigned),
  int2: type(26, 2, signed(2)),
};

/** A weight of that type, from the bits of each element. */
export function narrowTensor(name, typeName, shape, codes) {
  const { code, bits } = NARROW_TYPES[typeName];
  const packed = new (bits === 16 ? Uint16Array : Uint8Array)(
    Math.ceil((codes.length * Math.min(bits, 8)) / 8),
  );
  const perItem = Math.max(1, 8 / bits);
  codes.forEach((entry, i) => (packed[Math.floor(i / perItem)] |= entry << ((i % perItem) * bits)));
  return message(tensorHeader(name, code, shape), field(9, packed));
}

/** A weight of seeded, moderate values, and those values. */
export function randomNarrow(random, name, typeName, shape) {
  const { bits, valueOf } = NARROW_TYPES[typeName];
  const draw = () => {
    for (;;) {
      const code = random.int(0, 2 ** bits - 1);
      if (Math.abs(valueOf(code)) <= (typeName.includes('float') ? 8 : 255)) return code;
    }
  };
  const codes = Array.from({ length: shape.reduce((count, size) => count * size, 1) }, draw);
  return { weight: narrowTensor(name, typeName, shape, codes), values: codes.map(valueOf) };
}
