#include "kernels/conv/pool.h"

#include <cmath>
#include <limits>

#include "kernels/conv/window_fold.h"
#include "kernels/simd/vector_math.h"

namespace stridewise::kernels {
namespace {

/// Pools treat all taps alike.
struct UnweightedFold {
  static constexpr bool kSharesLoadsOfTaps = false;
  static std::nullptr_t forTap(Tap /*tap*/, Index /*channel*/) { return nullptr; }
};

struct WindowMaximum : UnweightedFold {
  template <class D>
  hn::Vec<D> start(D tag, Index /*channel*/) const {
    return hn::Neg(hn::Inf(tag));
  }
  /// A lane that meets NaN gets all its bits set, which is a NaN that `atLeast` then keeps.
  template <class D>
  hn::Vec<D> add(D tag, hn::Vec<D> largest, hn::Vec<D> values, std::nullptr_t,
                 Index /*lane*/) const {
    return hn::Or(atLeast(largest, values), hn::VecFromMask(tag, hn::IsNaN(values)));
  }
  template <class D>
  hn::Vec<D> finish(D /*tag*/, hn::Vec<D> largest) const {
    return largest;
  }
};

template <class T>
struct WindowMean : UnweightedFold {
  T count;

  template <class D>
  hn::Vec<D> start(D tag, Index /*channel*/) const {
    return hn::Zero(tag);
  }
  template <class D>
  hn::Vec<D> add(D /*tag*/, hn::Vec<D> sum, hn::Vec<D> values, std::nullptr_t,
                 Index /*lane*/) const {
    return hn::Add(sum, values);
  }
  template <class D>
  hn::Vec<D> finish(D tag, hn::Vec<D> sum) const {
    return hn::Div(sum, hn::Set(tag, count));
  }
};

/// The offset of the first largest value or first NaN under `taps`, which are not empty.
template <class T>
Index offsetOfWindowMaximum(std::span<const Tap> taps, const T* values) {
  Index best = taps[0].offset;
  for (const Tap& tap : taps) {
    if (std::isnan(values[tap.offset])) return tap.offset;
    if (values[tap.offset] > values[best]) best = tap.offset;
  }
  return best;
}

}  // namespace

template <class T>
void maxPool(const Window& window, const T* input, T* output) {
  forEachWindowRun(window, [&](const WindowRun& run) {
    foldWindowRun(WindowMaximum{}, window, run, input, output);
  });
}

template <class T>
void maxPoolWithPixels(const Window& window, const T* input, T* output, std::int64_t* pixels) {
  const Index channels = window.channels;
  forEachWindowRun(window, [&](const WindowRun& run) {
    for (Index position = 0; position < run.count; ++position) {
      for (Index channel = 0; channel < channels; ++channel) {
        const Index out = (run.first + position) * channels + channel;
        if (run.taps.empty()) {
          output[out] = -std::numeric_limits<T>::infinity();
          pixels[out] = -1;
          continue;
        }
        const Index shift = position * run.step + channel;
        const Index offset = shift + offsetOfWindowMaximum(run.taps, input + shift);
        output[out] = input[offset];
        pixels[out] = offset / channels % window.inputPixels();
      }
    }
  });
}

template <class T>
void averagePool(const Window& window, bool countsPadding, const T* input, T* output) {
  forEachWindowRun(window, [&](const WindowRun& run) {
    const T count =
        countsPadding ? static_cast<T>(run.paddedTaps) : static_cast<T>(run.taps.size());
    foldWindowRun(WindowMean<T>{{}, count}, window, run, input, output);
  });
}

template void maxPool(const Window&, const float*, float*);
template void maxPool(const Window&, const double*, double*);
template void maxPoolWithPixels(const Window&, const float*, float*, std::int64_t*);
template void maxPoolWithPixels(const Window&, const double*, double*, std::int64_t*);
template void averagePool(const Window&, bool, const float*, float*);
template void averagePool(const Window&, bool, const double*, double*);

}  // namespace stridewise::kernels
