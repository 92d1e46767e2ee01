#include "kernels/conv/window.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "kernels/simd/simd.h"

namespace stridewise::kernels {
namespace {

/// Lines that share their lists of taps. A band is crossed once for each run, so it stays in cache.
constexpr Index kMostLinesInBand = 8;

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

std::vector<AxisRun> axisRuns(const WindowAxis& axis, Index mostPositions) {
  std::vector<AxisRun> runs;
  for (Index position = 0; position < axis.output; ++position) {
    const AxisRun next = axisRunAt(axis, position);
    if (!runs.empty() && runs.back().count < mostPositions &&
        runs.back().tapBegin == next.tapBegin && runs.back().tapEnd == next.tapEnd &&
        runs.back().paddedTaps == next.paddedTaps) {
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

void clearPadding(const Window& window, size_t itemSize, std::byte* images) {
  const auto& [depth, height, width] = window.axes;
  const auto padded = [](const WindowAxis& axis) {
    return axis.padBegin + axis.input + axis.padEnd;
  };
  const size_t pixelSize = static_cast<size_t>(window.channels) * itemSize;
  const auto pixel = [&](Index plane, Index y, Index x) {
    return images +
           static_cast<size_t>((plane * padded(height) + y) * padded(width) + x) * pixelSize;
  };
  // All that lies between one line of the image and the next is padding.
  std::byte* gap = images;
  for (Index image = 0; image < window.batch; ++image) {
    for (Index z = 0; z < depth.input; ++z) {
      for (Index y = 0; y < height.input; ++y) {
        std::byte* line =
            pixel(image * padded(depth) + depth.padBegin + z, height.padBegin + y, width.padBegin);
        std::fill(gap, line, std::byte{0});
        gap = line + static_cast<size_t>(width.input) * pixelSize;
      }
    }
  }
  std::fill(gap, pixel(window.batch * padded(depth), 0, 0), std::byte{0});
}

void forEachWindowRun(const Window& window, const std::function<void(const WindowRun&)>& visit) {
  const auto& [depth, height, width] = window.axes;
  const std::vector<AxisRun> bands = axisRuns(height, kMostLinesInBand);
  const std::vector<AxisRun> lineRuns = axisRuns(width, width.output);
  // A stride longer than the image never steps from one pixel to another, and may overflow.
  const Index step = std::min(width.stride, width.input) * window.channels;
  const Index lineStep = std::min(height.stride, height.input) * width.input * window.channels;
  std::vector<Tap> taps;
  for (Index plane = 0; plane < window.batch * depth.output; ++plane) {
    const AxisRun z = axisRunAt(depth, plane % depth.output);
    for (const AxisRun& y : bands) {
      const double paddedLines = static_cast<double>(z.paddedTaps * y.paddedTaps);
      for (const AxisRun& x : lineRuns) {
        listTaps(window, plane / depth.output, z, y, x, taps);
        WindowRun run{taps,
                      (plane * height.output + y.first) * width.output + x.first,
                      x.count,
                      taps.empty() ? 0 : step,
                      paddedLines * static_cast<double>(x.paddedTaps),
                      !taps.empty() && x.tapEnd - x.tapBegin == width.kernel};
        visit(run);
        for (Index line = 1; line < y.count; ++line) {
          HWY_UNROLL(1)
          for (Tap& tap : taps) tap.offset += lineStep;
          run.first += width.output;
          visit(run);
        }
      }
    }
  }
}

}  // namespace stridewise::kernels
