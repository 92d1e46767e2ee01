#pragma once

#include <cstdint>

#include "kernels/elementwise/row_kernel.h"

namespace stridewise {

/// An integer divided by zero gives a quotient and a remainder of 0.
enum class BinaryKind : uint8_t {
  Add,
  Sub,
  Mul,
  Div,       ///< NumPy's: integers give float32.
  TruncDiv,  ///< ONNX's: the same for floats, but integers round towards zero.
  Pow,       ///< NumPy's: an integer to a negative power is an error.
  TruncPow,  ///< ONNX's: keeps the dtype of the base; integers round towards zero.
  Mod,       ///< With the sign of the divisor.
  FMod,      ///< With the sign of the dividend.
  Max,
  Min,
  PRelu,  ///< `a * b` where `a` is below zero, else `a`.
  Atan2,  ///< The angle of the point (b, a). Integers give float32.
  // Of integers. A shift by a negative count, or by the width or more, shifts every bit out.
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,
  ShiftRight,
  // Comparisons
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  // Logic
  And,
  Or,
  Xor,
};

constexpr bool isDivision(BinaryKind kind) {
  return kind == BinaryKind::Div || kind == BinaryKind::TruncDiv;
}
constexpr bool isPower(BinaryKind kind) {
  return kind == BinaryKind::Pow || kind == BinaryKind::TruncPow;
}
constexpr bool isBitwise(BinaryKind kind) {
  return kind >= BinaryKind::BitAnd && kind <= BinaryKind::ShiftRight;
}
constexpr bool givesBool(BinaryKind kind) { return kind >= BinaryKind::Equal; }
constexpr bool isLogical(BinaryKind kind) { return kind >= BinaryKind::And; }

namespace kernels {

/// For a kind that does not give a bool, and the dtype that it is computed in.
RowKernel arithmeticKernel(BinaryKind kind, DType dtype);

/// For a float base and an integer exponent.
RowKernel integerPowerKernel(DType base, DType exponent);

/// For the other kinds but `Greater` and `GreaterOrEqual`, which callers mirror.
RowKernel predicateKernel(BinaryKind kind, DType a, DType b);

}  // namespace kernels
}  // namespace stridewise
