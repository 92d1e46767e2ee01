#pragma once

#include <cstdint>

#include "kernels/elementwise/row_kernel.h"

namespace stridewise {

enum class UnaryKind : uint8_t {
  // These keep the dtype.
  Neg,
  Abs,
  Sign,
  Floor,
  Ceil,
  Round,
  Relu,
  // These give a float.
  Sqrt,
  Reciprocal,
  Exp,
  Log,
  Sin,
  Cos,
  Tanh,
  Erf,
  Sigmoid,
  Softplus,
  Gelu,
  GeluTanh,
  LeakyRelu,    ///< `alpha * x` below zero.
  HardSigmoid,  ///< `alpha * x + beta`, clipped to [0, 1].
  HardSwish,
  Elu,  ///< `alpha * (exp(beta * x) - 1)` below zero.
  Asin,
  Acos,
  Atan,
  // These go through the C library's float64 function, in every dtype.
  Tan,
  Sinh,
  Cosh,
  Asinh,
  Acosh,
  Atanh,
  Expm1,
  Log1p,
  Log10,
  // These give a bool.
  IsNaN,
  IsInf,
  Not,
};

constexpr bool keepsDType(UnaryKind kind) { return kind < UnaryKind::Sqrt; }
constexpr bool givesBool(UnaryKind kind) { return kind >= UnaryKind::IsNaN; }

namespace kernels {

RowKernel unaryKernel(UnaryKind kind, DType input);

}  // namespace kernels
}  // namespace stridewise
