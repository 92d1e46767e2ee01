#pragma once

#include "shape/axes.h"
#include "tensor/tensor.h"

namespace stridewise::kernels {

enum class Reduction : uint8_t {
  Sum,
  Mean,
  Prod,
  Max,
  Min,
  Any,
  All,
  L1,
  L2,
  MaxAbs,
  SumSquare,
  LogSum,
  LogSumExp,
  Variance,
  Std,
  ArgMax,
  ArgMin,
};

/// Reduces `x` over `axes` into `out`, which has size 1 on those axes and any dtype. The positions
/// of ArgMax and ArgMin count through the reduced axes in row-major order. A variance divides by
/// the count of elements less `correction`.
void reduceInto(const Tensor& out, const Tensor& x, AxisSet axes, Reduction reduction,
                double correction = 0);

}  // namespace stridewise::kernels
