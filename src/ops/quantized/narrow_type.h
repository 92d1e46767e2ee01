#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// Types that weights may have, and other tensors may not. Those that ONNX has are in the order of
/// its numbers for them.
enum class NarrowType : uint8_t {
  BFloat16,
  Float8E4M3FN,
  Float8E4M3FNUZ,
  Float8E5M2,
  Float8E5M2FNUZ,
  UInt4,
  Int4,
  Float4E2M1,
  Float8E8M0,
  UInt2,
  Int2,
  /// bitsandbytes' two, in which the first of a byte's values is its high nibble.
  BnbFloat4,
  BnbNormalFloat4,
};

int bitsOf(NarrowType type);

/// The dtype that holds every value: int8, uint8 or float32.
DType holderOf(NarrowType type);

/// The float32 that each code stands for, for a type of at most 8 bits.
Tensor codeTableOf(NarrowType type);

/// The values of a narrow type, in its holder. The input has their bits: as uint16 for bfloat16,
/// otherwise as uint8, with narrower values packed along the last axis from the lowest bit up.
struct Decode {
  static constexpr std::string_view kName = "Cast";
  NarrowType type = NarrowType::UInt4;
  /// Of the result's last axis, for values of under 8 bits. The input's may hold more.
  int64_t length = 0;

  auto attributes() { return std::tie(type, length); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// Repacks a matrix of `columns` values of under 8 bits, so that a byte holds neighbours down a
/// column in place of neighbours along a row.
struct PackDownColumns {
  static constexpr std::string_view kName = "Pack";
  int bits = 4;
  int64_t columns = 0;

  auto attributes() { return std::tie(bits, columns); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
