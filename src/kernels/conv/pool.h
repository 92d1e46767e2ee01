#pragma once

#include <cstdint>

#include "kernels/conv/window.h"

namespace stridewise::kernels {

// Inputs and outputs are contiguous and channels-last; T is float or double.

/// The largest value under each window. NaN propagates; a window of only padding gives -inf.
template <class T>
void maxPool(const Window& window, const T* input, T* output);

/// As maxPool, and also which pixel of its image holds each value: the first largest or the first
/// NaN, counted row-major. A window of only padding gives -1.
template <class T>
void maxPoolWithPixels(const Window& window, const T* input, T* output, std::int64_t* pixels);

/// The mean under each window, counting padding as zeros if `countsPadding`.
template <class T>
void averagePool(const Window& window, bool countsPadding, const T* input, T* output);

}  // namespace stridewise::kernels
