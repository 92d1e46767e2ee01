#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// (a - aZeroPoint) × (b - bZeroPoint) in int32, for int8 and uint8 operands shaped as MatMul's.
/// A zero point is optional; it is one value, one per row of a, or one per column of b.
struct MatMulInteger {
  static constexpr std::string_view kName = "MatMulInteger";

  static Types infer(Operands in);
  static void run(Inputs in, Outputs& out);
};

/// A MatMulInteger whose right operand was packed when the graph was built. Given a scale, the
/// result is float32: product × scale + bias + addend.
struct PackedMatMulInteger {
  static constexpr std::string_view kName = MatMulInteger::kName;
  enum Input : uint8_t {
    kLeft,
    kPanels,
    kLeftZeroPoint,    ///< Optional.
    kPanelZeroPoints,  ///< With `kPanels`, from `packByteMatrix`.
    kScale,            ///< Optional: one value, or one per column.
    kBias,             ///< Optional: one value per column.
    kAddend,           ///< Optional: of the result's shape.
  };
  Index depth = 0;

  auto attributes() { return std::tie(depth); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

struct PackedByteMatrix {
  Tensor panels;
  /// int32, one per column.
  Tensor zeroPoints;
};

/// Packs an int8 or uint8 matrix. Its zero point may be absent, one value, or one per column.
PackedByteMatrix packByteMatrix(const Tensor& matrix, const Tensor& zeroPoint);

}  // namespace stridewise
