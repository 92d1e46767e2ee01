#include "kernels/conv/conv.h"

#include <algorithm>
#include <array>
#include <vector>

#include "kernels/matmul/gemm.h"
#include "kernels/simd/simd.h"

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
  forEachWindowRun(window, [&](const WindowRun& run) {
    for (Index position = 0; position < run.count; ++position) {
      for (Index group = 0; group < groups; ++group) {
        const T* patch = patches + ((run.first + position) * groups + group) * taps * channels;
        for (const Tap& tap : run.taps) {
          T* HWY_RESTRICT pixel = image + position * run.step + tap.offset + group * channels;
          const T* HWY_RESTRICT values = patch + tap.index * channels;
          for (Index channel = 0; channel < channels; ++channel) pixel[channel] += values[channel];
        }
      }
    }
  });
}

template void convolve(const Window&, Index, const float*, const float*, const GemmOutput<float>&);
template void convolve(const Window&, Index, const double*, const double*,
                       const GemmOutput<double>&);
template void addPatches(const Window&, Index, const float*, float*);
template void addPatches(const Window&, Index, const double*, double*);

}  // namespace stridewise::kernels
