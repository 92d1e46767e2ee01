#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// `(x - mean) / sqrt(variance + epsilon) * scale + bias`, for inference. Inputs: x, scale, bias,
/// mean and variance. The last four run along axis 1 of x.
struct BatchNorm {
  static constexpr std::string_view kName = "BatchNormalization";
  float epsilon = 1e-5F;
  /// Otherwise they have the shape of x without its first axis.
  bool spatial = true;

  /// The same function, as `x * factor + offset`.
  struct Affine {
    Tensor factor;
    Tensor offset;
  };

  auto attributes() { return std::tie(epsilon, spatial); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  /// Row-major, in `dtype`.
  Affine affine(const Tensor& scale, const Tensor& bias, const Tensor& mean, const Tensor& variance,
                DType dtype) const;
};

}  // namespace stridewise
