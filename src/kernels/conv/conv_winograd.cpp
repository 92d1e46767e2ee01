#include "kernels/conv/conv_winograd.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "kernels/conv/conv_winograd_rules.h"
#include "kernels/matmul/gemm.h"
#include "kernels/simd/vector_math.h"
#include "parallel/parallel.h"
#include "tensor/buffer.h"

namespace stridewise::kernels {
namespace {

constexpr Index kPanel = kPanelWidth<float>;
/// Weights are transformed for this many channels at a time.
constexpr Index kWinogradDepth = 128;
constexpr Index kMostWinogradDilation = 32;
constexpr Index kMostWinogradChannels = 4096;

/// A tile's two outputs lie `dilation` apart, so that many tiles interleave to make up a cluster.
Index clusterCount(const WindowAxis& axis) {
  return ceilDiv(axis.output, winogradRule(axis.kernel)->outputs * axis.dilation);
}

Index pointCount(const Window& window) {
  return winogradRule(window.axes[1].kernel)->points * winogradRule(window.axes[2].kernel)->points;
}

/// The most tiles in a block. Their transformed pixels should stay in the second-level cache, but
/// each block pays for transforming the weights.
Index mostTilesInBlock(const Window& window) {
  return std::clamp<Index>(96 * 1024 / (pointCount(window) * window.channels), 64, kGemmBlockRows);
}

/// Writes rows of `width` sums to their pixels, skipping those at a negative offset. Returns
/// whether all were finite.
HWY_NOINLINE bool storeWinogradSums(const float* sums, const Index* offsets, Index count,
                                    Index width, const GemmOutput<float> out) {
  const Tag<float> tag;
  const Floats low = splat(out.clamp.low);
  const Floats high = splat(out.clamp.high);
  Floats nans = hn::Zero(tag);
  const auto storeColumns = [&](Index column, auto load, auto store) {
    const Floats bias = out.bias ? load(out.bias + column) : hn::Zero(tag);
    HWY_UNROLL(1)
    for (Index i = 0; i < count; ++i) {
      if (offsets[i] < 0) continue;
      Floats sum = hn::LoadU(tag, sums + i * kPanel + column);
      nans = hn::Or(nans, hn::Sub(sum, sum));
      sum = sum + bias;
      if (out.addend) sum = sum + load(out.addend + offsets[i] + column);
      store(atMost(atLeast(sum, low), high), out.data + offsets[i] + column);
    }
  };
  Index column = 0;
  HWY_UNROLL(1)
  for (; column + 4 <= width; column += 4) {
    storeColumns(
        column, [&](const float* from) { return hn::LoadU(tag, from); },
        [&](Floats sum, float* to) { hn::StoreU(sum, tag, to); });
  }
  if (const auto rest = static_cast<size_t>(width - column); rest > 0) {
    storeColumns(
        column, [&](const float* from) { return hn::LoadN(tag, from, rest); },
        [&](Floats sum, float* to) { hn::StoreN(sum, tag, to, rest); });
  }
  return hn::AllFalse(tag, hn::IsNaN(nans));
}

/// Convolves a block of tiles at a time: transforms their pixels, and for each panel of filters
/// transforms its weights, multiplies point by point, and transforms the products back. Weights are
/// never kept transformed, since that would nearly double them.
class WinogradBlocks {
 public:
  WinogradBlocks(const Window& window, Index mostTiles)
      : height_(window.axes[1]),
        width_(window.axes[2]),
        down_(*winogradRule(height_.kernel)),
        across_(*winogradRule(width_.kernel)),
        channels_(window.channels),
        mostTiles_(mostTiles),
        // A cache line more keeps the points from falling into the same sets of the cache.
        pixelStride_(mostTiles * channels_ + kPanel),
        productStride_(mostTiles * kPanel + kPanel),
        pixels_(pointCount(window) * pixelStride_),
        weights_(pointCount(window) * (kWinogradDepth + 1) * kPanel),
        products_(pointCount(window) * productStride_),
        halfway_(std::max(down_.points * (2 * mostTiles + 4 * width_.dilation) * channels_,
                          pointCount(window) * (kGemmBlockRows + 1) * kPanel)),
        offsets_(4 * mostTiles) {
    for (Index i = 0; i < mostTiles; ++i) rows_[i] = pixels_.data() + i * channels_;
  }

  /// Starts a block with `count` clusters from `first` on, counted row-major across the batch.
  void load(const float* input, Index first, Index count, Index filters) {
    if (std::exchange(loaded_, first) == first) return;
    const Index perLine = clusterCount(width_);
    const Index perImage = clusterCount(height_) * height_.dilation;
    tiles_ = 0;
    for (Index done = 0, run = 0; done < count; done += run) {
      const Index line = (first + done) / perLine;
      const Index cluster = (first + done) % perLine;
      const Index image = line / perImage;
      const Index y = firstOutput(line % perImage, down_.outputs, height_.dilation);
      const Index x = 2 * cluster * width_.dilation;
      run = std::min(count - done, perLine - cluster);
      transformPixels(input + ((image * height_.input + y) * width_.input + x) * channels_, run);
      locateOutputs(image, y, x, run * width_.dilation, filters);
      tiles_ += run * width_.dilation;
    }
  }

  /// Computes `width` filters of the block. Returns whether every sum was finite.
  bool multiply(const float* panel, Index width, const GemmOutput<float>& out) {
    for (Index begin = 0; begin < channels_; begin += kWinogradDepth) {
      const Index depth = std::min(kWinogradDepth, channels_ - begin);
      const Index stride = (depth + 1) * kPanel;
      transformWeights(panel + begin * kPanel, depth * kPanel, stride);
      for (Index point = 0; point < down_.points * across_.points; ++point) {
        const Index offset = point * pixelStride_ + begin;
        float* products = products_.data() + point * productStride_;
        const Index columns = ceilDiv<Index>(width, 4) * 4;
        multiplyBlock<float>({rows_.data(), tiles_, &offset, 1, depth},
                             PackedPanels<float>(weights_.data() + point * stride, depth, columns),
                             0, depth, {0, tiles_, 0, columns},
                             {products, kPanel, nullptr, begin > 0 ? products : nullptr});
      }
    }
    transformProducts();
    for (Index i = 0; i < 2 * down_.outputs; ++i) {
      if (!storeWinogradSums(products_.data() + i * productStride_,
                             offsets_.data() + i * mostTiles_, tiles_, width, out)) {
        return false;
      }
    }
    return true;
  }

 private:
  static Index firstOutput(Index tile, Index outputs, Index dilation) {
    return tile / dilation * outputs * dilation + tile % dilation;
  }

  void transformPixels(const float* corner, Index clusters) {
    const Index cluster = width_.dilation * channels_;
    const Index length = (2 * clusters + width_.kernel - 1) * cluster;
    down_.pixelsToPoints(
        {corner, height_.dilation * width_.input * channels_, halfway_.data(), length, length});
    for (Index i = 0; i < down_.points; ++i) {
      across_.pixelsToPoints(
          {halfway_.data() + i * length, cluster,
           pixels_.data() + i * across_.points * pixelStride_ + tiles_ * channels_, pixelStride_,
           cluster, clusters, 2 * cluster, cluster});
    }
  }

  void locateOutputs(Index image, Index y, Index x, Index tiles, Index filters) {
    for (Index i = 0; i < 2 * down_.outputs; ++i) {
      const Index row = y + i / 2 * height_.dilation;
      Index* offsets = offsets_.data() + i * mostTiles_ + tiles_;
      Index column = x + i % 2 * width_.dilation;
      HWY_UNROLL(1)
      for (Index tile = 0, phase = 0; tile < tiles; ++tile, ++column) {
        const bool isInside = row < height_.output && column < width_.output;
        offsets[tile] =
            isInside ? ((image * height_.output + row) * width_.output + column) * filters : -1;
        if (++phase == width_.dilation) column += std::exchange(phase, 0);
      }
    }
  }

  void transformWeights(const float* taps, Index length, Index stride) {
    Index tapStride = channels_ * kPanel;
    if (height_.kernel > 1) {
      down_.tapsToPoints({taps, width_.kernel * tapStride, halfway_.data(), width_.kernel * stride,
                          length, width_.kernel, tapStride, stride});
      taps = halfway_.data();
      tapStride = stride;
    }
    across_.tapsToPoints({taps, tapStride, weights_.data(), stride, length, down_.points,
                          width_.kernel * tapStride, across_.points * stride});
  }

  /// Leaves each output of the tiles where the products of a point were.
  void transformProducts() {
    const Index stride = productStride_;
    const Index line = across_.points * stride;
    down_.pointsToOutputs({products_.data(), line, halfway_.data(), line, tiles_ * kPanel,
                           across_.points, stride, stride});
    across_.pointsToOutputs({halfway_.data(), stride, products_.data(), stride, tiles_ * kPanel,
                             down_.outputs, line, 2 * stride});
  }

  WindowAxis height_;
  WindowAxis width_;
  WinogradRule down_;
  WinogradRule across_;
  Index channels_;
  Index mostTiles_;
  Index tiles_ = 0;
  Index loaded_ = -1;
  Index pixelStride_;
  Index productStride_;
  Buffer<float> pixels_;    ///< [points, tiles, channels]
  Buffer<float> weights_;   ///< [points, depth, panel]
  Buffer<float> products_;  ///< [points, tiles, panel]
  Buffer<float> halfway_;   ///< Any of those, transformed down but not yet across.
  Buffer<Index> offsets_;   ///< [outputs of a tile, tiles]
  std::array<const float*, kGemmBlockRows> rows_{};
};

}  // namespace

bool winogradPays(const Window& window, Index filters) {
  const auto& [depth, height, width] = window.axes;
  const auto hasRule = [](const WindowAxis& axis) {
    return winogradRule(axis.kernel) && axis.stride == 1 && axis.dilation <= kMostWinogradDilation;
  };
  if (depth != WindowAxis{} || !hasRule(height) || !hasRule(width) || width.kernel == 1 ||
      window.channels < 4 || window.channels > kMostWinogradChannels) {
    return false;
  }
  // Costs are counted in multiplications by the GEMM tile.
  constexpr double kPerTransformedPixel = 6;
  constexpr double kPerTransformedProduct = 8;
  constexpr double kPerTransformedWeight = 6;
  const auto real = [](Index count) { return static_cast<double>(count); };
  const double channels = real(window.channels);
  const double tiles = real(clusterCount(height)) * real(height.dilation) *
                       real(clusterCount(width)) * real(width.dilation);
  const double blocks = std::ceil(tiles / real(mostTilesInBlock(window)));
  const double padded = real(panelCount<float>(filters)) * kPanel;
  const double perPoint = tiles * (channels * (real(filters) + kPerTransformedPixel) +
                                   padded * kPerTransformedProduct) +
                          blocks * channels * padded * kPerTransformedWeight;
  return perPoint * real(pointCount(window)) <
         real(window.positions()) * real(window.taps()) * channels * real(filters);
}

Window paddedToWinogradTiles(Window window) {
  for (WindowAxis& axis : window.axes) {
    const Index span = winogradRule(axis.kernel)->outputs * axis.dilation;
    axis.padEnd += (span - axis.output % span) % span;
  }
  return window;
}

bool convolveByWinograd(const Window& window, const float* weights, const float* input,
                        const GemmOutput<float>& out) {
  const auto& [depth, height, width] = window.axes;
  const Index filters = out.rowStride;
  const Index clusters =
      window.batch * clusterCount(height) * height.dilation * clusterCount(width);
  const Index blockCount = ceilDiv(clusters, mostTilesInBlock(window) / width.dilation);
  const Index perBlock = ceilDiv(clusters, blockCount);
  const Index tiles = perBlock * width.dilation;
  const Index panels = panelCount<float>(filters);
  const Index count = ceilDiv(clusters, perBlock) * panels;
  const int64_t cost = int64_t{pointCount(window)} * tiles * window.channels * kPanel;
  std::vector<std::unique_ptr<WinogradBlocks>> blocks(isWorthSharing(cost * count) ? threadCount()
                                                                                   : 1);
  for (auto& own : blocks) own = std::make_unique<WinogradBlocks>(window, tiles);
  std::atomic<bool> isFinite = true;
  parallelFor(count, blocks.size() > 1 ? cost : 0, [&](Index begin, Index end, int thread) {
    WinogradBlocks& own = *blocks[thread];
    for (Index item = begin; item < end && isFinite; ++item) {
      const Index first = item / panels * perBlock;
      const Index column = item % panels * kPanel;
      own.load(input, first, std::min(perBlock, clusters - first), filters);
      if (!own.multiply(weights + column * window.taps() * window.channels,
                        std::min(kPanel, filters - column), out.from(0, column))) {
        isFinite = false;
      }
    }
  });
  return isFinite;
}

}  // namespace stridewise::kernels
