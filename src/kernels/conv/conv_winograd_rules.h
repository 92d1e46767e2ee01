#pragma once

#include "base/index.h"

namespace stridewise::kernels {

/// Lines of floats, which a transform combines element by element into other lines.
struct LineTransform {
  const float* in;
  Index inStride;  ///< From one line to the next.
  float* out;
  Index outStride;
  Index length;  ///< At least four.
  /// It is done this many times, with `in` and `out` moved on by their steps.
  Index repeats = 1;
  Index inStep = 0;
  Index outStep = 0;
};

/// Winograd's F(2, taps) along one axis: two neighbouring outputs from `taps + 1` products. Unlike
/// in larger tiles, neither output involves a pixel outside its own window, even in its rounding.
struct WinogradRule {
  using Transform = void (*)(const LineTransform&);

  Index outputs;
  Index points;
  Transform pixelsToPoints;
  Transform tapsToPoints;
  Transform pointsToOutputs;
};

/// The rule for 3 or 5 taps, one that only copies for 1 tap, and otherwise null.
const WinogradRule* winogradRule(Index taps);

}  // namespace stridewise::kernels
