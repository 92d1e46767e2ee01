#include "kernels/conv/conv_depthwise.h"

#include <algorithm>

#include "kernels/conv/window_fold.h"
#include "kernels/simd/products.h"
#include "kernels/simd/vector_math.h"
#include "tensor/buffer.h"

namespace stridewise::kernels {
namespace {

struct DepthwiseSum {
  static constexpr bool kSharesLoadsOfTaps = true;
  DepthwiseFilter filter;
  Index channels;  ///< Of the filter.

  template <class D>
  hn::Vec<D> start(D tag, Index channel) const {
    return hn::LoadU(tag, filter.bias + channel);
  }
  [[nodiscard]] const float* forTap(Tap tap, Index channel) const {
    const float* weights = filter.weights + tap.index * channels + channel;
    keepAsPointer(weights);
    return weights;
  }
  template <class D>
  hn::Vec<D> add(D tag, hn::Vec<D> sum, hn::Vec<D> values, const float* weights, Index lane) const {
    return mulAdd(values, hn::LoadU(tag, weights + lane), sum);
  }
  template <class D>
  hn::Vec<D> finish(D tag, hn::Vec<D> sum) const {
    return atMost(atLeast(sum, hn::Set(tag, filter.clamp.low)), hn::Set(tag, filter.clamp.high));
  }
};

/// Convolves a run whose windows have whole lines of kTaps taps, kPositions positions at a time.
/// Neighbouring windows overlap, so each pixel of a line is loaded once for all of them.
template <int kTaps, int kStride, int kPositions>
HWY_NOINLINE void convolveWholeLines(const DepthwiseSum sum, const WindowRun run,
                                     const float* input, float* output) {
  const Tag<float> tag;
  const Index channels = sum.channels;
  const Tap* const end = run.taps.data() + run.taps.size();
  for (Index first = 0; first < run.count; first += kPositions) {
    // The last positions and the last channels may overlap those before them.
    const Index position = std::min(first, run.count - kPositions);
    for (Index next = 0; next < channels; next += 4) {
      const Index channel = std::min(next, channels - 4);
      Floats sums[kPositions];
      for (Floats& each : sums) each = sum.start(tag, channel);
      const Tap* line = run.taps.data();
      HWY_UNROLL(1)
      do {
        const float* pixels = input + position * run.step + channel + line->offset;
        const float* weights = sum.forTap(*line, channel);
        for (int i = 0; i < kPositions; ++i) {
          const auto pixel = [&](int tap) {
            return hn::LoadU(tag, pixels + (i * kStride + tap) * channels);
          };
          Floats ofLine = pixel(0) * hn::LoadU(tag, weights);
          for (int tap = 1; tap < kTaps; ++tap) {
            ofLine = mulAdd(pixel(tap), hn::LoadU(tag, weights + tap * channels), ofLine);
          }
          sums[i] = sums[i] + ofLine;
        }
        line += kTaps;
      } while (line != end);
      float* out = output + (run.first + position) * channels + channel;
      for (int i = 0; i < kPositions; ++i) {
        hn::StoreU(sum.finish(tag, sums[i]), tag, out + i * channels);
      }
    }
  }
}

using WholeLinesKernel = void (*)(DepthwiseSum, WindowRun, const float*, float*);
constexpr Index kMostPositionsAtOnce = 4;

/// Null for the rarer windows. Each takes as many positions as fit the registers.
WholeLinesKernel wholeLinesKernel(const WindowAxis& width) {
  if (width.dilation != 1) return nullptr;
  if (width.kernel == 3 && width.stride == 1) return convolveWholeLines<3, 1, 4>;
  if (width.kernel == 3 && width.stride == 2) return convolveWholeLines<3, 2, 3>;
  if (width.kernel == 5 && width.stride == 1) return convolveWholeLines<5, 1, 3>;
  return nullptr;
}

/// Writes each of `rows` rows of channels `times` times over.
HWY_NOINLINE void repeatChannels(const float* from, Index rows, Index channels, Index times,
                                 float* to) {
  for (Index row = 0; row < rows; ++row) {
    HWY_UNROLL(1)
    for (Index i = 0; i < times * channels; ++i) *to++ = from[row * channels + i % channels];
  }
}

}  // namespace

void convolveDepthwise(const Window& window, const DepthwiseFilter& filter, const float* input,
                       float* output) {
  const Index channels = window.channels;
  const Index joined = pixelsFoldedAsOne(window);
  DepthwiseSum sum{filter, joined * channels};
  const Buffer<float> repeated(joined == 1 ? 0 : (int64_t{window.taps()} + 1) * sum.channels);
  if (joined > 1) {
    sum.filter.bias = repeated.data();
    sum.filter.weights = repeated.data() + sum.channels;
    repeatChannels(filter.bias, 1, channels, joined, repeated.data());
    repeatChannels(filter.weights, window.taps(), channels, joined, repeated.data() + sum.channels);
  }
  const WholeLinesKernel kernel =
      joined == 1 && channels >= 4 ? wholeLinesKernel(window.axes[2]) : nullptr;
  forEachWindowRun(window, [&](const WindowRun& run) {
    if (kernel != nullptr && run.hasWholeLines && run.count >= kMostPositionsAtOnce) {
      kernel(sum, run, input, output);
    } else {
      foldWindowRun(sum, window, run, input, output);
    }
  });
}

}  // namespace stridewise::kernels
