#pragma once

#include "kernels/image/resample.h"
#include "ops/image/resize.h"

namespace stridewise {

/// A scale as a fraction, so that a ratio of sizes maps whole positions exactly.
struct ResizeScale {
  double numerator = 1;
  double denominator = 1;

  double value() const { return numerator / denominator; }
};

/// What a `Resize` does along one axis.
struct ResizeAxis {
  Index from = 1;
  Index to = 1;
  ResizeScale scale = {};
  /// Whether the scale is an input, and `to` follows from it.
  bool hasGivenScale = false;
  /// The region, as fractions of the old axis.
  double start = 0;
  double end = 1;

  /// As in ONNX Runtime, a scale of 1 copies the axis whatever its region.
  bool changesNothing() const { return from == to && scale.value() == 1; }
  /// Where a new position lies on the old axis.
  double source(const Resize& op, Index position) const;
  /// Whether a position of a crop lies off the old axis.
  bool isOutside(const Resize& op, Index position) const;
  kernels::Taps taps(const Resize& op) const;
};

}  // namespace stridewise
