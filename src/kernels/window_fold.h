#pragma once

#include "kernels/simd.h"
#include "kernels/window.h"

namespace stridewise::kernels {

/// Folds the taps of one position, for kVectors vectors of channels from `channel` on.
template <int kVectors, class D, class Fold, class T>
HWY_INLINE void foldChannels(D tag, const Fold& fold, std::span<const Tap> taps, const T* pixel,
                             Index channel, T* out) {
  constexpr Index kStep = hn::MaxLanes(D());
  decltype(fold.start(tag, channel)) states[kVectors];
  for (int i = 0; i < kVectors; ++i) states[i] = fold.start(tag, channel + i * kStep);
  HWY_UNROLL(1)
  for (const Tap& tap : taps) {
    for (int i = 0; i < kVectors; ++i) {
      const Index lane = channel + i * kStep;
      states[i] = fold.add(tag, states[i], hn::LoadU(tag, pixel + tap.offset + lane), tap, lane);
    }
  }
  for (int i = 0; i < kVectors; ++i) {
    hn::StoreU(fold.finish(tag, states[i]), tag, out + channel + i * kStep);
  }
}

/// Folds each channel over the window, at every position of a run. A Fold has, for any vector tag,
/// `start(tag, channel)`, `add(tag, state, values, tap, channel)` and `finish(tag, state)`.
template <class Fold, class T>
HWY_NOINLINE void foldWindowRun(const Fold fold, const WindowRun& run, Index channels,
                                const T* input, T* output) {
  constexpr Index kStep = kLanes<T>;
  const std::span<const Tap> taps = run.taps;
  for (Index position = 0; position < run.count; ++position) {
    const T* pixel = input + position * run.step;
    T* out = output + (run.first + position) * channels;
    Index channel = 0;
    for (; channel + 4 * kStep <= channels; channel += 4 * kStep) {
      foldChannels<4>(Tag<T>(), fold, taps, pixel, channel, out);
    }
    for (; channel + kStep <= channels; channel += kStep) {
      foldChannels<1>(Tag<T>(), fold, taps, pixel, channel, out);
    }
    for (; channel < channels; ++channel) {
      foldChannels<1>(hn::CappedTag<T, 1>(), fold, taps, pixel, channel, out);
    }
  }
}

}  // namespace stridewise::kernels
