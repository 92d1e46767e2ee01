#include "kernels/conv_depthwise.h"

#include <algorithm>

#include "kernels/vector_math.h"
#include "kernels/window_fold.h"

namespace stridewise::kernels {
namespace {

struct DepthwiseSum {
  DepthwiseFilter filter;
  Index channels;

  template <class D>
  hn::Vec<D> start(D tag, Index channel) const {
    return hn::LoadU(tag, filter.bias + channel);
  }
  template <class D>
  hn::Vec<D> add(D tag, hn::Vec<D> sum, hn::Vec<D> values, Tap tap, Index channel) const {
    const auto weights = hn::LoadU(tag, filter.weights + tap.index * channels + channel);
    return hn::Add(sum, hn::Mul(values, weights));
  }
  template <class D>
  hn::Vec<D> finish(D tag, hn::Vec<D> sum) const {
    return atMost(atLeast(sum, hn::Set(tag, filter.clamp.low)), hn::Set(tag, filter.clamp.high));
  }
};

/// Three values, one above another, in each of four channels.
struct TapColumn {
  using Vector = Vec<float>;
  Vector top, middle, bottom;

  static HWY_INLINE TapColumn load(const float* first, Index lineStride) {
    const Tag<float> tag;
    return {hn::LoadU(tag, first), hn::LoadU(tag, first + lineStride),
            hn::LoadU(tag, first + 2 * lineStride)};
  }

  [[nodiscard]] HWY_INLINE Vector dot(const TapColumn& other) const {
    return hn::Add(hn::Add(hn::Mul(top, other.top), hn::Mul(middle, other.middle)),
                   hn::Mul(bottom, other.bottom));
  }
};

/// Slides a 3×3 window over `count` positions, four channels at a time. The weights stay in
/// registers, and each column of the image is loaded once and added to every sum that needs it.
template <int kStride>
HWY_NOINLINE void slideThreeByThree(const DepthwiseSum sum, const float* input, Index lineStride,
                                    Index count, float* output) {
  const Tag<float> tag;
  const Index channels = sum.channels;
  for (Index next = 0; next < channels; next += 4) {
    const Index channel = std::min(next, channels - 4);  // The last vector may overlap.
    const float* weights = sum.filter.weights + channel;
    const auto left = TapColumn::load(weights, 3 * channels);
    const auto centre = TapColumn::load(weights + channels, 3 * channels);
    const auto right = TapColumn::load(weights + 2 * channels, 3 * channels);
    const auto bias = sum.start(tag, channel);
    const float* in = input + channel;
    const auto nextColumn = [&] {
      const auto column = TapColumn::load(in, lineStride);
      in += channels;
      return column;
    };

    auto started = hn::Add(bias, left.dot(nextColumn()));
    auto pending = started;
    if constexpr (kStride == 1) {
      const auto column = nextColumn();
      pending = hn::Add(started, centre.dot(column));
      started = hn::Add(bias, left.dot(column));
    }
    float* out = output + channel;
    HWY_UNROLL(1)
    for (Index position = 0; position < count; ++position) {
      if constexpr (kStride == 2) pending = hn::Add(started, centre.dot(nextColumn()));
      const auto column = nextColumn();
      hn::StoreU(sum.finish(tag, hn::Add(pending, right.dot(column))), tag,
                 out + position * channels);
      if constexpr (kStride == 1) pending = hn::Add(started, centre.dot(column));
      started = hn::Add(bias, left.dot(column));
    }
  }
}

bool slidesThreeByThree(const Window& window) {
  const auto& [depth, height, width] = window.axes;
  return window.channels >= 4 && depth.kernel == 1 && height.kernel == 3 && width.kernel == 3 &&
         width.dilation == 1 && width.stride <= 2;
}

}  // namespace

void convolveDepthwise(const Window& window, const DepthwiseFilter& filter, const float* input,
                       float* output) {
  const Index channels = window.channels;
  const DepthwiseSum sum{filter, channels};
  const bool slides = slidesThreeByThree(window);
  const auto slide = window.axes[2].stride == 1 ? slideThreeByThree<1> : slideThreeByThree<2>;
  // A stretch is revisited for every four channels, so it has to fit the first-level cache.
  const Index stretch = std::max<Index>(8, 1280 / channels);
  forEachWindowRun(window, [&](const WindowRun& run) {
    if (!slides || run.taps.size() != 9) {
      foldWindowRun(sum, run, channels, input, output);
      return;
    }
    for (Index position = 0; position < run.count; position += stretch) {
      slide(sum, input + run.taps[0].offset + position * run.step,
            run.taps[3].offset - run.taps[0].offset, std::min(stretch, run.count - position),
            output + (run.first + position) * channels);
    }
  });
}

}  // namespace stridewise::kernels
