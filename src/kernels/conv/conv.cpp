#include "kernels/conv/conv.h"

#include <algorithm>
#include <array>
#include <vector>

#include "kernels/matmul/gemm.h"
#include "kernels/simd/simd.h"
#include "parallel/parallel.h"

namespace stridewise::kernels {
namespace {

/// The contiguous pieces of one window, in the order of the weights' rows.
struct WindowSegments {
  std::vector<Index> offsets;
  Index length;
};

WindowSegments windowSegments(const Window& window, Index groupChannels) {
  const auto& [depth, height, width] = window.axes;
  const bool linesAreContiguous = groupChannels == window.channels && width.dilation == 1;
  const Index segmentsInLine = linesAreContiguous ? 1 : width.kernel;
  WindowSegments segments{{}, groupChannels * (width.kernel / segmentsInLine)};
  for (Index i = 0; i < depth.kernel; ++i) {
    for (Index j = 0; j < height.kernel; ++j) {
      const Index line = i * depth.dilation * height.input + j * height.dilation;
      for (Index k = 0; k < segmentsInLine; ++k) {
        segments.offsets.push_back((line * width.input + k * width.dilation) * window.channels);
      }
    }
  }
  return segments;
}

/// Points `rows` at the first tap of `count` positions from `first` on.
template <class T>
HWY_NOINLINE void locateWindows(const Window& window, const T* input, Index first, Index count,
                                const T** rows) {
  const auto& [depth, height, width] = window.axes;
  for (Index done = 0; done < count;) {
    const Index line = (first + done) / width.output;
    const Index plane = line / height.output;
    const Index z = plane / depth.output * depth.input + plane % depth.output * depth.stride;
    const Index y = z * height.input + line % height.output * height.stride;
    HWY_UNROLL(1)
    for (Index x = (first + done) % width.output; x < width.output && done < count; ++x) {
      rows[done++] = input + (y * width.input + x * width.stride) * window.channels;
    }
  }
}

/// Multiplies a block of windows by one group's weights, in cache-sized steps along the depth:
/// several short segments at a time, or a long one in pieces.
template <class T>
void multiplyWindows(const T* const* rows, const WindowSegments& segments, const Panels<T>& weights,
                     const ProductBlock& part, const GemmOutput<T>& out) {
  const Index total = std::ssize(segments.offsets);
  const Index atOnce = std::max<Index>(1, kGemmBlockDepth / segments.length);
  for (Index segment = 0; segment < total; segment += atOnce) {
    for (Index skipped = 0; skipped < segments.length; skipped += kGemmBlockDepth) {
      const Index* offsets = segments.offsets.data() + segment;
      const Index pieceOffset = *offsets + skipped;
      const RowBlock<T> block{rows, part.rowCount, atOnce == 1 ? &pieceOffset : offsets,
                              std::min(atOnce, total - segment),
                              std::min(kGemmBlockDepth, segments.length - skipped)};
      multiplyBlock(block, weights, segment * segments.length + skipped, total * segments.length,
                    part, out);
    }
  }
}

/// The range of taps that may fall on the pixels from `begin` up to `end`, at some position.
std::pair<Index, Index> tapsOn(const WindowAxis& axis, Index begin, Index end) {
  const int64_t lastStart = int64_t{axis.output - 1} * axis.stride;
  return {stepsWithin(int64_t{begin} + axis.padBegin - lastStart, axis.dilation, axis.kernel),
          stepsWithin(int64_t{end} + axis.padBegin, axis.dilation, axis.kernel)};
}

/// Calls `visit(tap, position)` for each tap that falls on a pixel.
void forEachTapOn(const WindowAxis& axis, Index pixel, FunctionRef<void(Index, Index)> visit) {
  const auto [first, end] = tapsOn(axis, pixel, pixel + 1);
  for (Index tap = first; tap < end; ++tap) {
    const int64_t start = int64_t{pixel} + axis.padBegin - int64_t{tap} * axis.dilation;
    if (start % axis.stride == 0) visit(tap, static_cast<Index>(start / axis.stride));
  }
}

template <class T>
HWY_INLINE void addPatchPixel(T* HWY_RESTRICT pixel, const T* HWY_RESTRICT values, Index groups,
                              Index channels, Index taps) {
  for (Index group = 0; group < groups; ++group, pixel += channels) {
    const T* const ofGroup = values + group * taps * channels;
    for (Index channel = 0; channel < channels; ++channel) pixel[channel] += ofGroup[channel];
  }
}

}  // namespace

template <class T>
void convolve(const Window& window, Index groups, const T* weights, const T* input,
              const GemmOutput<T>& out) {
  const Index channels = window.channels / groups;
  const Index filters = out.rowStride / groups;
  const Index depth = window.taps() * channels;
  const Index groupWeights = panelCount<T>(filters) * kPanelWidth<T> * depth;
  const Index positions = window.batch * window.positions();
  const WindowSegments segments = windowSegments(window, channels);
  // The columns of a block count on across the groups, each of which starts a new panel.
  const Index groupColumns = groups == 1 ? filters : panelCount<T>(filters) * kPanelWidth<T>;
  const ProductShape shape{positions, groups * groupColumns, depth, kGemmBlockRows, kPanelWidth<T>};
  forEachProductBlock(shape, [&](const ProductBlock& block, int) {
    std::array<const T*, kGemmBlockRows> rows;
    Index group = block.column / groupColumns;
    locateWindows(window, input + group * channels, block.row, block.rowCount, rows.data());
    for (Index start = group * groupColumns;; start += groupColumns, ++group) {
      const ProductBlock part{block.row, block.rowCount, std::max<Index>(block.column - start, 0),
                              std::min(block.columnEnd - start, filters)};
      multiplyWindows(rows.data(), segments,
                      PackedPanels<T>(weights + group * groupWeights, depth, filters), part,
                      out.from(0, group * filters));
      if (block.columnEnd - start <= groupColumns) break;
      for (Index i = 0; i < block.rowCount; ++i) rows[i] += channels;
    }
  });
}

template <class T>
void addPatches(const Window& window, Index groups, const T* patches, T* image) {
  const Index channels = window.channels / groups;
  const Index taps = window.taps();
  const WindowAxis& depth = window.axes[0];
  const WindowAxis& height = window.axes[1];
  const WindowAxis& width = window.axes[2];
  // Adds to the pixels from `begin` up to `end` of one line.
  const auto addToLine = [&](Index line, Index begin, Index end) {
    const Index plane = line / height.input;
    forEachTapOn(depth, plane % depth.input, [&](Index i, Index z) {
      forEachTapOn(height, line % height.input, [&](Index j, Index y) {
        const Index first =
            ((plane / depth.input * depth.output + z) * height.output + y) * width.output;
        const auto [firstTap, endTap] = tapsOn(width, begin, end);
        for (Index k = firstTap; k < endTap; ++k) {
          const int64_t shift = int64_t{k} * width.dilation - width.padBegin;
          const Index tap = (i * height.kernel + j) * width.kernel + k;
          const Index last = stepsWithin(end - shift, width.stride, width.output);
          for (Index x = stepsWithin(begin - shift, width.stride, width.output); x < last; ++x) {
            const auto pixel =
                line * width.input + static_cast<Index>(int64_t{x} * width.stride + shift);
            addPatchPixel(image + pixel * window.channels,
                          patches + ((first + x) * groups * taps + tap) * channels, groups,
                          channels, taps);
          }
        }
      });
    });
  };
  // Tasks own pixels, since patches overlap.
  const Index pixels = window.batch * window.inputPixels();
  const int64_t cost = int64_t{window.positions()} * taps / window.inputPixels() + 1;
  parallelFor(pixels, cost * (8 * int64_t{window.channels} + 16), [&](Index at, Index end, int) {
    for (Index count = 0; at < end; at += count) {
      count = std::min(end - at, width.input - at % width.input);
      addToLine(at / width.input, at % width.input, at % width.input + count);
    }
  });
}

template void convolve(const Window&, Index, const float*, const float*, const GemmOutput<float>&);
template void convolve(const Window&, Index, const double*, const double*,
                       const GemmOutput<double>&);
template void addPatches(const Window&, Index, const float*, float*);
template void addPatches(const Window&, Index, const double*, double*);

}  // namespace stridewise::kernels
