#pragma once

#include "kernels/conv/window.h"
#include "kernels/matmul/gemm_tile.h"

namespace stridewise::kernels {

// Images are contiguous and channels-last, and nothing is empty; T is float or double.

/// Convolution as a matrix product whose rows are windows, read from the image where they lie.
/// The image already holds its padding, so the window has none. `weights` holds for each group the
/// packed panels of a [taps × channels in a group, filters in a group] matrix, and `out.rowStride`
/// is the number of filters.
template <class T>
void convolve(const Window& window, Index groups, const T* weights, const T* input,
              const GemmOutput<T>& out);

/// The last step of a transposed convolution: adds `patches`, which is
/// [batch × positions, groups, taps, channels in a group], to the pixels under each window.
template <class T>
void addPatches(const Window& window, Index groups, const T* patches, T* image);

}  // namespace stridewise::kernels
