#pragma once

#include "ops/conv/sliding_window.h"

namespace stridewise {

/// The input and weights of a convolution, or a transposed one, at the rank that they share.
struct ConvOperands {
  Type x;
  Type weights;

  /// Checks all that does not depend on the direction. Both stay unranked if nothing gives a rank.
  ConvOperands(const Type& input, const Type& filters, const SlidingWindow& window, int64_t groups);

  /// Throws unless the input may have `expected` channels, and the first axis of the weights
  /// divides into `groups`.
  void checkChannels(const Dim& expected, int64_t groups) const;
};

/// Checks input 2, if given, as a bias for each channel of `result`.
void checkConvBias(Operands in, const Type& result);

/// A channels-last image in which every pixel is the bias, or zero if input 2 is omitted.
Tensor biasImage(Inputs in, DType dtype, const Extents& shape);

}  // namespace stridewise
