#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/function_ref.h"
#include "base/index.h"

namespace stridewise::kernels {

/// How a window slides along one axis of an image.
struct WindowAxis {
  Index input = 1;   ///< Length of the image.
  Index output = 1;  ///< Number of positions.
  Index kernel = 1;
  Index stride = 1;
  Index dilation = 1;
  Index padBegin = 0;
  Index padEnd = 0;

  bool operator==(const WindowAxis&) const = default;
};

/// How many of `count` points that lie `step` apart are less than `distance` from the first.
Index stepsWithin(int64_t distance, Index step, Index count);

/// A window sliding over a batch of contiguous channels-last images: the geometry of convolution
/// and pooling. Images of lower rank have leading axes of length 1.
struct Window {
  Index batch = 1;
  Index channels = 1;
  std::array<WindowAxis, 3> axes = {};

  [[nodiscard]] Index inputPixels() const { return axes[0].input * axes[1].input * axes[2].input; }
  [[nodiscard]] Index positions() const { return axes[0].output * axes[1].output * axes[2].output; }
  [[nodiscard]] Index taps() const { return axes[0].kernel * axes[1].kernel * axes[2].kernel; }
};

/// Writes zeros to the padding of images that are laid out with their padding around them.
void clearPadding(const Window& window, size_t itemSize, std::byte* images);

/// A point of the window that falls inside the image.
struct Tap {
  Index offset;  ///< Of its pixel, in elements, at the run's first position.
  Index index;   ///< Row-major, within the window.
};

/// Neighbouring positions along the last axis at which the same taps fall inside the image.
struct WindowRun {
  std::span<const Tap> taps;
  Index first;        ///< Row-major index of the first position, counting across the batch.
  Index count;        ///< Number of positions.
  Index step;         ///< Elements that the taps move from one position to the next.
  double paddedTaps;  ///< Number of taps inside the image or its padding.
  bool hasWholeLines = false;  ///< Whether there are taps, and the last axis cuts none off.
};

/// Visits every position once, so that kernels need no border cases of their own. The visits are
/// tasks of a `parallelFor`.
void forEachWindowRun(const Window& window, FunctionRef<void(const WindowRun&)> visit);

}  // namespace stridewise::kernels
