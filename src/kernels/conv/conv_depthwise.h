#pragma once

#include "kernels/conv/window.h"
#include "kernels/matmul/gemm_tile.h"

namespace stridewise::kernels {

struct DepthwiseFilter {
  const float* weights;  ///< [taps, channels]
  const float* bias;     ///< [channels]
  Clamp clamp = {};
};

/// Convolves each channel with a filter of its own. Images are contiguous and channels-last.
void convolveDepthwise(const Window& window, const DepthwiseFilter& filter, const float* input,
                       float* output);

}  // namespace stridewise::kernels
