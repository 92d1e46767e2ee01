#pragma once

#include <span>

#include "base/index.h"

// What samplers of images share. `T` is float or double.
namespace stridewise::kernels {

/// A position along one axis, as an offset in elements, and its share.
struct PixelTap {
  Index offset;
  double weight;
};

using PixelTaps = std::span<const PixelTap>;

/// How many channels there are, and how far apart they lie in the image and in the result.
struct TapChannels {
  Index count;
  Index step = 1;
  Index outStep = 1;

  /// The leading channels that whole vectors of this many lanes can take.
  Index inVectors(Index lanes) const {
    return step == 1 && outStep == 1 ? count - count % lanes : 0;
  }
};

/// For each channel, sums the pixels where `rows` cross `columns`, each times both weights.
template <class T>
void sumOfTaps(T* out, const T* image, const TapChannels& channels, PixelTaps rows,
               PixelTaps columns);

/// The largest of those terms instead; 0 if there is none.
template <class T>
void largestOfTaps(T* out, const T* image, const TapChannels& channels, PixelTaps rows,
                   PixelTaps columns);

}  // namespace stridewise::kernels
