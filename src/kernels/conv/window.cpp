#include "kernels/conv/window.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "kernels/simd/simd.h"
#include "parallel/parallel.h"

namespace stridewise::kernels {
namespace {

/// Lines that share their lists of taps. A band is crossed once for each run, so it stays in cache.
constexpr Index kMostLinesInBand = 8;

/// With fewer lines than this, as in a sound, threads share runs of at most that length.
constexpr Index kFewestLinesToShare = 8;
constexpr Index kMostPositionsInSharedRun = 256;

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
  return stepsWithin(distance, axis.dilation, axis.kernel);
}

std::int64_t windowStart(const WindowAxis& axis, Index position) {
  return std::int64_t{position} * axis.stride - axis.padBegin;
}

AxisRun axisRunAt(const WindowAxis& axis, Index position) {
  const std::int64_t start = windowStart(axis, position);
  return {position, 1, tapsWithin(axis, -start), tapsWithin(axis, axis.input - start),
          tapsWithin(axis, axis.input - start + axis.padEnd)};
}

/// The longest run from `position` on, of at most `mostPositions`.
AxisRun longestRunAt(const WindowAxis& axis, Index position, Index mostPositions) {
  AxisRun run = axisRunAt(axis, position);
  for (; run.count < std::min(mostPositions, axis.output - position); ++run.count) {
    const AxisRun next = axisRunAt(axis, position + run.count);
    if (run.tapBegin != next.tapBegin || run.tapEnd != next.tapEnd ||
        run.paddedTaps != next.paddedTaps)
      break;
  }
  return run;
}

Index tapCoordinate(const WindowAxis& axis, const AxisRun& run, Index tap) {
  return static_cast<Index>(windowStart(axis, run.first) + std::int64_t{tap} * axis.dilation);
}

std::span<Tap> listTaps(const Window& window, Index image, const AxisRun& z, const AxisRun& y,
                        const AxisRun& x, Tap* const taps) {
  const auto& [depth, height, width] = window.axes;
  Tap* next = taps;
  for (Index i = z.tapBegin; i < z.tapEnd; ++i) {
    const Index plane = image * depth.input + tapCoordinate(depth, z, i);
    for (Index j = y.tapBegin; j < y.tapEnd; ++j) {
      const Index line = plane * height.input + tapCoordinate(height, y, j);
      for (Index k = x.tapBegin; k < x.tapEnd; ++k) {
        *next++ = {(line * width.input + tapCoordinate(width, x, k)) * window.channels,
                   (i * height.kernel + j) * width.kernel + k};
      }
    }
  }
  return {taps, next};
}

}  // namespace

Index stepsWithin(int64_t distance, Index step, Index count) {
  if (distance <= 0) return 0;
  return static_cast<Index>(std::min<int64_t>(count, (distance + step - 1) / step));
}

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

void forEachWindowRun(const Window& window, FunctionRef<void(const WindowRun&)> visit) {
  const WindowAxis& depth = window.axes[0];
  const WindowAxis& height = window.axes[1];
  const WindowAxis& width = window.axes[2];
  const Index lines = window.batch * depth.output * height.output;
  // Where a run is cut may change the order of a sum, so it does not depend on the threads.
  const bool sharesRuns = lines < kFewestLinesToShare;
  std::vector<AxisRun> runs;
  for (Index x = 0; x < width.output; x += runs.back().count) {
    runs.push_back(longestRunAt(width, x, sharesRuns ? kMostPositionsInSharedRun : width.output));
  }
  // A stride longer than the image never steps from one pixel to another, and may overflow.
  const Index step = std::min(width.stride, width.input) * window.channels;
  const Index lineStep = std::min(height.stride, height.input) * width.input * window.channels;
  int64_t mostTaps = 1;
  for (const WindowAxis& axis : window.axes) mostTaps *= std::min(axis.kernel, axis.input);
  const ThreadScratch<Tap> scratch(mostTaps);

  const auto visitLines = [&](Index line, Index end, std::span<const AxisRun> part, int thread) {
    for (AxisRun y{}; line < end; line += y.count) {
      const Index plane = line / height.output;
      const AxisRun z = axisRunAt(depth, plane % depth.output);
      y = longestRunAt(height, line % height.output, std::min(kMostLinesInBand, end - line));
      const double paddedLines = static_cast<double>(z.paddedTaps * y.paddedTaps);
      for (const AxisRun& x : part) {
        const std::span<Tap> taps =
            listTaps(window, plane / depth.output, z, y, x, scratch[thread]);
        WindowRun run{taps,
                      line * width.output + x.first,
                      x.count,
                      taps.empty() ? 0 : step,
                      paddedLines * static_cast<double>(x.paddedTaps),
                      !taps.empty() && x.tapEnd - x.tapBegin == width.kernel};
        visit(run);
        for (Index i = 1; i < y.count; ++i) {
          HWY_UNROLL(1)
          for (Tap& tap : taps) tap.offset += lineStep;
          run.first += width.output;
          visit(run);
        }
      }
    }
  };
  const Index count = sharesRuns ? std::ssize(runs) : lines;
  const int64_t elements = int64_t{lines} * width.output * window.channels;
  parallelFor(count, elements / std::max<Index>(count, 1) * (2 * mostTaps + 8),
              [&](Index begin, Index end, int thread) {
                const std::span<const AxisRun> all = runs;
                visitLines(sharesRuns ? 0 : begin, sharesRuns ? lines : end,
                           sharesRuns ? all.subspan(begin, end - begin) : all, thread);
              });
}

}  // namespace stridewise::kernels
