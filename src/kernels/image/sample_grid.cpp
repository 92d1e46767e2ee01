#include "kernels/image/sample_grid.h"

#include <cmath>

#include "kernels/image/pixel_taps.h"
#include "kernels/simd/simd.h"
#include "parallel/parallel.h"

namespace stridewise::kernels {
namespace {

/// One spatial axis of the images.
struct GridAxis {
  /// Writes at most four taps for a coordinate, and gives their count.
  [[gnu::noinline]] size_t tapsAt(double coordinate, PixelTap* taps) const {
    double x = coordinate * scale + shift;
    // Its last bits would decide a tie that the coordinate was meant to hit.
    if (sampling.mode == GridSampling::Mode::Nearest)
      x = std::nearbyint(isSingle ? static_cast<float>(x) : x);
    // NaN counts as far off the image.
    x = x > -0x1p52 ? std::min(x, 0x1p52) : -0x1p52;
    const double whole = std::floor(x);
    const double t = x - whole;
    const auto first = static_cast<int64_t>(whole);
    PixelTap* end = taps;
    if (sampling.mode == GridSampling::Mode::Cubic) {
      STRIDEWISE_PLAIN_LOOP
      for (int k = -1; k <= 2; ++k) add(end, first + k, cubicWeight(std::fabs(k - t)));
    } else {
      add(end, first, 1 - t);
      if (sampling.mode == GridSampling::Mode::Linear) add(end, first + 1, t);
    }
    return static_cast<size_t>(end - taps);
  }

  static double cubicWeight(double distance) {
    if (distance <= 1) return (1.25 * distance - 2.25) * distance * distance + 1;
    return -0.75 * (((distance - 5) * distance + 8) * distance - 4);
  }

  void add(PixelTap*& end, int64_t position, double weight) const {
    if (position < 0 || position >= size) {
      if (sampling.padding == GridSampling::Padding::Zeros) return;
      position = broughtInside(position);
    }
    *end++ = {static_cast<Index>(position) * stride, weight};
  }

  [[gnu::noinline]] int64_t broughtInside(int64_t position) const {
    if (sampling.padding == GridSampling::Padding::Border || size == 1)
      return position < 0 ? 0 : size - 1;
    // A mirror on the edge repeats the outermost pixel, and one on its center does not.
    const int64_t repeats = sampling.span == GridSampling::Span::Edges ? 1 : 0;
    const int64_t period = 2 * (size - 1 + repeats);
    const int64_t phase = (position % period + period) % period;
    return phase < size ? phase : period - phase - repeats;
  }

  GridSampling sampling;
  bool isSingle;
  Index size;
  Index stride;
  /// Which number of a point is this axis's, and how that becomes a position.
  Index place;
  double scale;
  double shift;
};

struct GridJob {
  /// Any point, in any mode.
  [[gnu::noinline]] void sample(Index image, Index point) const {
    const auto axisCount = static_cast<Index>(axes.size());
    const auto tapsOf = [&](Index axis, PixelTap* taps) {
      const Index at = (image * out.dim(2) + point) * axisCount + axes[axis].place;
      return axes[axis].tapsAt(isSingle ? grid.data<float>()[at] : grid.data<double>()[at], taps);
    };
    std::array<PixelTap, 16> rows;
    std::array<PixelTap, 4> columns;
    rows[0] = {0, 1};
    size_t rowCount = axisCount > 1 ? tapsOf(axisCount - 2, rows.data()) : 1;
    if (axisCount > 2) {
      rowCount = crossRows(rows.data(), rowCount, {columns.data(), tapsOf(0, columns.data())});
    }
    const PixelTaps down{rows.data(), rowCount};
    const PixelTaps across{columns.data(), tapsOf(axisCount - 1, columns.data())};
    const Index from = image * images.stride(0);
    const Index to = image * out.stride(0) + point * out.stride(2);
    if (isSingle) {
      sumOfTaps(out.data<float>() + to, images.data<float>() + from, channels, down, across);
    } else {
      sumOfTaps(out.data<double>() + to, images.data<double>() + from, channels, down, across);
    }
  }

  /// Repeats the rows in each of the `planes`.
  static size_t crossRows(PixelTap* rows, size_t count, PixelTaps planes) {
    STRIDEWISE_PLAIN_LOOP
    for (size_t i = count * planes.size(); i-- > 0;) {
      const PixelTap& plane = planes[i / count];
      rows[i] = {rows[i % count].offset + plane.offset, rows[i % count].weight * plane.weight};
    }
    return count * planes.size();
  }

  /// Linear in two float32 axes, where a point with all four of its pixels needs no list of taps.
  [[gnu::noinline]] void sampleBilinear(Index image, Index begin, Index end) const {
    const GridAxis rows = axes[0];
    const GridAxis columns = axes[1];
    const TapChannels each = channels;
    const Index inVectors = each.inVectors(kLanes<float>);
    const Index outStep = out.stride(2);
    const float* const pixels = images.data<float>() + image * images.stride(0);
    const float* const points = grid.data<float>() + 2 * image * out.dim(2);
    float* const results = out.data<float>() + image * out.stride(0);
    for (Index point = begin; point < end; ++point) {
      const double y = points[2 * point + rows.place] * rows.scale + rows.shift;
      const double x = points[2 * point + columns.place] * columns.scale + columns.shift;
      if (!(y >= 0 && y < static_cast<double>(rows.size - 1) && x >= 0 &&
            x < static_cast<double>(columns.size - 1))) {
        sample(image, point);
        continue;
      }
      const auto down = static_cast<float>(y - std::floor(y));
      const auto right = static_cast<float>(x - std::floor(x));
      const float* const top =
          pixels + static_cast<Index>(y) * rows.stride + static_cast<Index>(x) * columns.stride;
      const auto blend = [&](auto d, Index from, Index to) __attribute__((always_inline)) {
        const auto mix = [&](auto a, auto b, float share) {
          return hn::MulAdd(a, hn::Set(d, 1 - share), hn::Mul(b, hn::Set(d, share)));
        };
        const auto line = [&](const float* at) {
          return mix(hn::LoadU(d, at), hn::LoadU(d, at + columns.stride), right);
        };
        hn::StoreU(mix(line(top + from), line(top + from + rows.stride), down), d,
                   results + point * outStep + to);
      };
      STRIDEWISE_PLAIN_LOOP
      for (Index c = 0; c < inVectors; c += kLanes<float>) blend(Tag<float>(), c, c);
      STRIDEWISE_PLAIN_LOOP
      for (Index c = inVectors; c < each.count; ++c)
        blend(hn::FixedTag<float, 1>(), c * each.step, c * each.outStep);
    }
  }

  const Tensor& out;
  const Tensor& images;
  const Tensor& grid;
  bool isSingle;
  TapChannels channels;
  std::span<const GridAxis> axes;
};

}  // namespace

void sampleGrid(const Tensor& out, const Tensor& images, const Tensor& grid,
                GridSampling sampling) {
  const Index axisCount = grid.shape().back();
  const bool isSingle = out.dtype() == DType::Float32;
  std::array<GridAxis, 3> axes;
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < axisCount; ++i) {
    const Index size = images.dim(i + 2);
    axes[i] = {sampling, isSingle, size, images.stride(i + 2), i, 1, 0};
    if (sampling.span == GridSampling::Span::Pixels) continue;
    axes[i].place = axisCount - 1 - i;
    axes[i].shift = static_cast<double>(size - 1) / 2;
    axes[i].scale = axes[i].shift + (sampling.span == GridSampling::Span::Edges ? 0.5 : 0);
  }
  const TapChannels channels{out.dim(1), images.stride(1), out.stride(1)};
  const GridJob job{out,      images,   grid,
                    isSingle, channels, {axes.data(), static_cast<size_t>(axisCount)}};
  const bool isBilinear = isSingle && axisCount == 2 && sampling.mode == GridSampling::Mode::Linear;
  const Index points = out.dim(2);
  const auto task = [&](Index begin, Index end, int /*thread*/) {
    while (begin < end) {
      const Index first = begin % points;
      const Index count = isBilinear ? std::min(end - begin, points - first) : 1;
      if (isBilinear) {
        job.sampleBilinear(begin / points, first, first + count);
      } else {
        job.sample(begin / points, first);
      }
      begin += count;
    }
  };
  parallelFor(out.dim(0) * points, (int64_t{channels.count} + 16) << axisCount, task);
}

}  // namespace stridewise::kernels
