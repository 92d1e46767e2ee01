#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// Which elements share a scale and a zero point: all of them if there is only one; else those at
/// one position along `axis`; or, given a block size, that many neighbours along it.
struct QuantizationGroups {
  int64_t axis = 1;
  int64_t blockSize = 0;
  /// In place of all that, they broadcast to the elements.
  bool broadcasts = false;

  auto attributes() { return std::tie(axis, blockSize, broadcasts); }
};

/// `round(x / scale) + zeroPoint`, saturated; NaN gives the least value. Inputs: x, the scale, and
/// optionally the zero point.
struct QuantizeLinear {
  static constexpr std::string_view kName = "QuantizeLinear";
  QuantizationGroups groups = {};
  /// Default: the zero point's, or uint8.
  std::optional<DType> to = {};
  /// Of the division. Default: the scale's.
  std::optional<DType> precision = {};

  auto attributes() { return std::tie(groups, to, precision); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// `(x - zeroPoint) * scale`. Inputs: x, the scale, and optionally the zero point. A float32 x
/// holds the values of a narrow float type.
struct DequantizeLinear {
  static constexpr std::string_view kName = "DequantizeLinear";
  QuantizationGroups groups = {};
  /// Default: the scale's.
  std::optional<DType> to = {};
  /// Whether a product with the result may round its other operand to 8 bits.
  bool allowsRounding = false;

  auto attributes() { return std::tie(groups, to, allowsRounding); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// Quantises float32 to uint8 over its own range. Outputs: the bytes, the scale, the zero point.
struct DynamicQuantizeLinear {
  static constexpr std::string_view kName = "DynamicQuantizeLinear";

  static Types infer(Operands in);
  static void run(Inputs in, Outputs& out);
};

}  // namespace stridewise
