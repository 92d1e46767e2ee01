#pragma once

#include "kernels/reduce/lines.h"

// Each maps the lines of `x` into `out`, which is dense, has a float dtype, and may be `x` itself.
namespace stridewise::kernels {

void softmaxInto(const Tensor& out, const Tensor& x, AxisRange axes);
void logSoftmaxInto(const Tensor& out, const Tensor& x, AxisRange axes);

/// Divides each line by its L2 norm. A line of zeros stays.
void normalizeInto(const Tensor& out, const Tensor& x, AxisRange axes);

/// `(x - mean) / sqrt(variance + epsilon) * scale + bias`. Any of the tensors may be absent.
struct Standardization {
  double epsilon;
  /// These broadcast to `x`.
  Tensor scale;
  Tensor bias;
  /// These are filled, both or neither, and have size 1 on the axes of a line.
  Tensor mean;
  Tensor inverseDeviation;
  /// Otherwise the mean is taken to be zero, which gives RMS normalisation.
  bool centers = true;
};

void standardizeInto(const Tensor& out, const Tensor& x, AxisRange axes,
                     const Standardization& parameters);

}  // namespace stridewise::kernels
