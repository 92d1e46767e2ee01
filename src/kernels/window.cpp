#include "kernels/window.h"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace stridewise::kernels {
namespace {

/// Positions along one axis that share a range of taps inside the image.
struct AxisRun {
  Index first;
  Index count;
  Index tapBegin;
  Index tapEnd;
  Index paddedTaps;
};

/// How many taps lie less than `distance` from the window's start.
Index tapsWithin(const WindowAxis& axis, std::int64_t distance) {
  if (distance <= 0) return 0;
  return static_cast<Index>(
      std::min<std::int64_t>(axis.kernel, (distance + axis.dilation - 1) / axis.dilation));
}

std::int64_t windowStart(const WindowAxis& axis, Index position) {
  return std::int64_t{position} * axis.stride - axis.padBegin;
}

AxisRun axisRunAt(const WindowAxis& axis, Index position) {
  const std::int64_t start = windowStart(axis, position);
  return {position, 1, tapsWithin(axis, -start), tapsWithin(axis, axis.input - start),
          tapsWithin(axis, axis.input - start + axis.padEnd)};
}

std::vector<AxisRun> axisRuns(const WindowAxis& axis) {
  std::vector<AxisRun> runs;
  for (Index position = 0; position < axis.output; ++position) {
    const AxisRun next = axisRunAt(axis, position);
    if (!runs.empty() && runs.back().tapBegin == next.tapBegin &&
        runs.back().tapEnd == next.tapEnd && runs.back().paddedTaps == next.paddedTaps) {
      ++runs.back().count;
    } else {
      runs.push_back(next);
    }
  }
  return runs;
}

Index tapCoordinate(const WindowAxis& axis, const AxisRun& run, Index tap) {
  return static_cast<Index>(windowStart(axis, run.first) + std::int64_t{tap} * axis.dilation);
}

void listTaps(const Window& window, Index image, const AxisRun& z, const AxisRun& y,
              const AxisRun& x, std::vector<Tap>& taps) {
  const auto& [depth, height, width] = window.axes;
  taps.clear();
  for (Index i = z.tapBegin; i < z.tapEnd; ++i) {
    const Index plane = image * depth.input + tapCoordinate(depth, z, i);
    for (Index j = y.tapBegin; j < y.tapEnd; ++j) {
      const Index line = plane * height.input + tapCoordinate(height, y, j);
      for (Index k = x.tapBegin; k < x.tapEnd; ++k) {
        taps.push_back({(line * width.input + tapCoordinate(width, x, k)) * window.channels,
                        (i * height.kernel + j) * width.kernel + k});
      }
    }
  }
}

}  // namespace

void forEachWindowRun(const Window& window, const std::function<void(const WindowRun&)>& visit) {
  const auto& [depth, height, width] = window.axes;
  const std::vector<AxisRun> lineRuns = axisRuns(width);
  // A stride longer than the image never steps from one pixel to another, and may overflow.
  const Index step = std::min(width.stride, width.input) * window.channels;
  std::vector<Tap> taps;
  Index first = 0;
  for (Index image = 0; image < window.batch; ++image) {
    for (Index plane = 0; plane < depth.output; ++plane) {
      const AxisRun z = axisRunAt(depth, plane);
      for (Index line = 0; line < height.output; ++line) {
        const AxisRun y = axisRunAt(height, line);
        const double paddedLines = static_cast<double>(z.paddedTaps * y.paddedTaps);
        for (const AxisRun& x : lineRuns) {
          listTaps(window, image, z, y, x, taps);
          visit({taps, first, x.count, taps.empty() ? 0 : step,
                 paddedLines * static_cast<double>(x.paddedTaps)});
          first += x.count;
        }
      }
    }
  }
}

}  // namespace stridewise::kernels
