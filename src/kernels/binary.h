#pragma once

#include <cstdint>

#include "kernels/row_kernel.h"

namespace stridewise {

/// In the order of `BINARY_KINDS` in js/functions/elementwise-kinds.ts. An integer divided by zero
/// gives a quotient and a remainder of 0.
enum class BinaryKind : uint8_t {
  Add,
  Sub,
  Mul,
  Div,       ///< NumPy's: integers give float32.
  TruncDiv,  ///< ONNX's, for integers: rounds towards zero.
  Pow,       ///< NumPy's: an integer to a negative power is an error.
  TruncPow,  ///< ONNX's, for integers: a negative power rounds towards zero.
  Mod,       ///< With the sign of the divisor.
  FMod,      ///< With the sign of the dividend.
  Max,
  Min,
  PRelu,  ///< `a * b` where `a` is below zero, else `a`.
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

constexpr bool givesBool(BinaryKind kind) { return kind >= BinaryKind::Equal; }
constexpr bool isLogical(BinaryKind kind) { return kind >= BinaryKind::And; }

namespace kernels {

/// For a kind that does not give a bool, and the dtype of its result.
RowKernel arithmeticKernel(BinaryKind kind, DType result);

/// For the other kinds but `Greater` and `GreaterOrEqual`, which callers mirror.
RowKernel predicateKernel(BinaryKind kind, DType a, DType b);

}  // namespace kernels
}  // namespace stridewise
