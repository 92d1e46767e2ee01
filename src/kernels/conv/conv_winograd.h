#pragma once

#include "kernels/conv/window.h"
#include "kernels/matmul/gemm_tile.h"

namespace stridewise::kernels {

/// Whether Winograd's method applies to an ungrouped convolution and is the faster way. The batch
/// plays no part, so that an image gets the same result in any batch.
bool winogradPays(const Window& window, Index filters);

/// The window with enough padding at its ends for whole tiles of outputs.
Window paddedToWinogradTiles(Window window);

/// As `convolve` with one group, with up to 2.8 times fewer multiplications. The image holds the
/// padding of `paddedToWinogradTiles`. It subtracts products, which would turn an infinity into
/// NaN, so it gives up and returns false at a sum that is not finite.
bool convolveByWinograd(const Window& window, const float* weights, const float* input,
                        const GemmOutput<float>& out);

}  // namespace stridewise::kernels
