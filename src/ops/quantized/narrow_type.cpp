#include "ops/quantized/narrow_type.h"

#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "kernels/copy/copy.h"
#include "ops/matmul/prepack.h"
#include "tensor/buffer.h"

namespace stridewise {
namespace {

/// How a code gives its value. Floats differ in which codes are not finite.
enum class NarrowKind : uint8_t {
  Unsigned,
  Signed,
  Finite,
  /// As in IEEE 754.
  Infinities,
  /// The largest magnitude is NaN.
  LargestIsNaN,
  NegativeZeroIsNaN,
  /// No sign and no zero, and the largest is NaN.
  PowerOfTwo,
  Listed,
};

struct NarrowTraits {
  uint8_t bits;
  NarrowKind kind;
  uint8_t mantissaBits = 0;
  uint8_t bias = 0;
};

constexpr auto kNarrowTraits = std::to_array<NarrowTraits>({
    {16, NarrowKind::Infinities, 7, 127},
    {8, NarrowKind::LargestIsNaN, 3, 7},
    {8, NarrowKind::NegativeZeroIsNaN, 3, 8},
    {8, NarrowKind::Infinities, 2, 15},
    {8, NarrowKind::NegativeZeroIsNaN, 2, 16},
    {4, NarrowKind::Unsigned},
    {4, NarrowKind::Signed},
    {4, NarrowKind::Finite, 1, 1},
    {8, NarrowKind::PowerOfTwo, 0, 127},
    {2, NarrowKind::Unsigned},
    {2, NarrowKind::Signed},
    {4, NarrowKind::Listed},
    {4, NarrowKind::Listed},
});

/// In 192ths, for the codes without a sign.
constexpr std::array<uint8_t, 8> kBnbFloat4Magnitudes{0, 1, 128, 192, 64, 96, 32, 48};
/// Quantiles of the normal distribution, as the QLoRA paper defines them.
constexpr std::array kNormalFloat4Values{-1.0F,        -0.6961928F,  -0.52507305F, -0.3949175F,
                                         -0.28444138F, -0.18477343F, -0.09105004F, 0.0F,
                                         0.0795803F,   0.1609302F,   0.2461123F,   0.33791524F,
                                         0.44070983F,  0.562617F,    0.72295684F,  1.0F};

const NarrowTraits& narrowTraitsOf(NarrowType type) {
  return kNarrowTraits[static_cast<size_t>(type)];
}

float valueOfCode(NarrowType type, unsigned code) {
  using enum NarrowKind;
  using Limits = std::numeric_limits<float>;
  const auto [bits, kind, mantissaBits, bias] = narrowTraitsOf(type);
  const unsigned signBit = 1U << (bits - 1U);
  const unsigned magnitude = code % signBit;
  const float sign = code >= signBit ? -1 : 1;
  if (kind == Unsigned) return static_cast<float>(code);
  if (kind == Signed) return static_cast<float>(magnitude) - static_cast<float>(code & signBit);
  if (type == NarrowType::BnbNormalFloat4) return kNormalFloat4Values[code];
  if (kind == Listed) return sign * static_cast<float>(kBnbFloat4Magnitudes[magnitude]) / 192;
  if (kind == PowerOfTwo) {
    return code == 255 ? Limits::quiet_NaN() : std::ldexp(1.0F, static_cast<int>(code) - bias);
  }
  const unsigned one = 1U << mantissaBits;
  if ((kind == LargestIsNaN && magnitude == signBit - 1) ||
      (kind == NegativeZeroIsNaN && code == signBit) ||
      (kind == Infinities && magnitude > signBit - one)) {
    return Limits::quiet_NaN();
  }
  if (kind == Infinities && magnitude == signBit - one) return sign * Limits::infinity();
  const auto exponent = static_cast<int>(std::max(1U, magnitude / one));
  const unsigned mantissa = magnitude < one ? magnitude : one + magnitude % one;
  return sign * std::ldexp(static_cast<float>(mantissa), exponent - bias - mantissaBits);
}

unsigned fieldAt(const uint8_t* bytes, Index position, int bits) {
  const auto bit = static_cast<uint64_t>(position) * static_cast<unsigned>(bits);
  return static_cast<unsigned>(bytes[bit / 8] >> bit % 8) & ((1U << bits) - 1);
}

}  // namespace

int bitsOf(NarrowType type) { return narrowTraitsOf(type).bits; }

DType holderOf(NarrowType type) {
  const NarrowKind kind = narrowTraitsOf(type).kind;
  if (kind == NarrowKind::Unsigned) return DType::UInt8;
  return kind == NarrowKind::Signed ? DType::Int8 : DType::Float32;
}

Tensor codeTableOf(NarrowType type) {
  Tensor table = Tensor::empty(DType::Float32, {Index{1} << bitsOf(type)});
  for (Index code = 0; code < table.size(); ++code) {
    table.data<float>()[code] = valueOfCode(type, static_cast<unsigned>(code));
  }
  return table;
}

Types Decode::infer(Operands in) const {
  const int bits = bitsOf(type);
  requireDType(in[0], bits == 16 ? DType::UInt16 : DType::UInt8, "packed values");
  Type result = in[0].withDType(holderOf(type));
  if (bits >= 8 || result.rank() == 0) return {result};
  if (result.dims.back().bounds().max < ceilDiv<int64_t>(length, 8 / bits)) {
    fail(ErrorCode::Shape, in[0].dims, " bytes do not hold rows of ", length, " packed values");
  }
  result.dims.back() = length;
  return {result};
}

void Decode::run(Inputs in, Outputs& out) const {
  const Tensor& result = out.allocate();
  if (result.size() == 0) return;
  const Tensor source = kernels::contiguous(in[0]);
  const int bits = bitsOf(type);
  if (bits == 16) {
    for (Index i = 0; i < result.size(); ++i) {
      result.data<uint32_t>()[i] = uint32_t{source.data<uint16_t>()[i]} << 16U;
    }
    return;
  }
  const Tensor table = codeTableOf(type);
  const bool isFloating = isFloat(result.dtype());
  const Index swap = type >= NarrowType::BnbFloat4 ? 1 : 0;
  const unsigned signBit = result.dtype() == DType::Int8 ? 1U << (bits - 1) : 0;
  const Index rowLength = result.rank() == 0 ? 1 : result.shape().back();
  const Index rowBytes = result.rank() == 0 ? 1 : source.shape().back();
  const uint8_t* row = source.data<uint8_t>();
  for (Index at = 0; at < result.size(); row += rowBytes) {
    for (Index i = 0; i < rowLength; ++i, ++at) {
      const unsigned code = fieldAt(row, i ^ swap, bits);
      if (isFloating) {
        result.data<float>()[at] = table.data<float>()[code];
      } else {
        result.data<uint8_t>()[at] = static_cast<uint8_t>((code ^ signBit) - signBit);
      }
    }
  }
}

Types PackDownColumns::infer(Operands in) const {
  return {{DType::UInt8, {ceilDiv(in[0].dims[0], 8 / bits), columns}}};
}

// A row of the result is no longer than the rows that it is made of, so it can take their place.
void PackDownColumns::run(Inputs in, Outputs& out) const {
  const Tensor& result = in[0].isContiguous() ? allocateOverInput(in, out) : out.allocate();
  const Tensor source = kernels::contiguous(in[0]);
  const Index perByte = 8 / bits;
  const Index width = result.dim(1);
  const Buffer<uint8_t> packed(width);
  for (Index row = 0; row < source.dim(0); ++row) {
    const uint8_t* fields = source.data<uint8_t>() + row * source.dim(1);
    const Index shift = row % perByte * bits;
    for (Index i = 0; i < width; ++i) {
      packed[i] =
          static_cast<uint8_t>((shift == 0 ? 0 : packed[i]) | fieldAt(fields, i, bits) << shift);
    }
    if (row % perByte == perByte - 1 || row == source.dim(0) - 1) {
      std::memcpy(result.data<uint8_t>() + row / perByte * width, packed.data(),
                  static_cast<size_t>(width));
    }
  }
}

}  // namespace stridewise
