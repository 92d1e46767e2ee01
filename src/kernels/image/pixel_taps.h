#pragma once

#include <span>

#include "base/index.h"

// What samplers of channels-last images share. `T` is float or double.
namespace stridewise::kernels {

/// A position along one axis, as an offset in elements, and its share.
struct PixelTap {
  Index offset;
  double weight;
};

using PixelTaps = std::span<const PixelTap>;

/// For each channel, sums the pixels where `rows` cross `columns`, each times both weights.
template <class T>
void sumOfTaps(T* out, const T* image, Index channels, PixelTaps rows, PixelTaps columns);

/// The largest of those terms instead; 0 if there is none.
template <class T>
void largestOfTaps(T* out, const T* image, Index channels, PixelTaps rows, PixelTaps columns);

}  // namespace stridewise::kernels
