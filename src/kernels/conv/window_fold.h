#pragma once

#include <algorithm>
#include <numeric>

#include "kernels/conv/window.h"
#include "kernels/simd/barriers.h"

// Folds each channel over a window, as pools and depthwise convolutions do. A Fold has, for any
// vector tag:
//
//     start(tag, channel)                     // the state before any tap
//     forTap(tap, channel)                    // what `add` needs to know of a tap
//     add(tag, state, values, ofTap, lane)    // `lane` counts on from that channel
//     finish(tag, state)
namespace stridewise::kernels {

/// Folds kPositions positions, for kVectors vectors of channels from `channel` on. V8 issues a
/// step's loads before its arithmetic, so those and the states must fit 15 registers together.
template <int kPositions, int kVectors, class D, class Fold, class T>
HWY_INLINE void foldTile(D tag, const Fold& fold, const WindowRun& run, const T* pixel,
                         Index channel, Index channels, T* out) {
  constexpr Index kStep = hn::MaxLanes(D());
  hn::Vec<D> states[kPositions][kVectors];
  for (auto& ofPosition : states) {
    for (int i = 0; i < kVectors; ++i) ofPosition[i] = fold.start(tag, channel + i * kStep);
  }
  HWY_UNROLL(1)
  for (const Tap& tap : run.taps) {
    const auto ofTap = fold.forTap(tap, channel);
    for (int position = 0; position < kPositions; ++position) {
      const T* values = pixel + position * run.step + channel + tap.offset;
      keepAsPointer(values);
      for (int i = 0; i < kVectors; ++i) {
        auto& state = states[position][i];
        state = fold.add(tag, state, hn::LoadU(tag, values + i * kStep), ofTap, i * kStep);
      }
    }
  }
  for (int position = 0; position < kPositions; ++position) {
    for (int i = 0; i < kVectors; ++i) {
      hn::StoreU(fold.finish(tag, states[position][i]), tag,
                 out + position * channels + channel + i * kStep);
    }
  }
}

/// Folds a run of pixels that have `channels` channels, into `out`.
template <class Fold, class T>
HWY_NOINLINE void foldPixels(const Fold fold, const WindowRun run, Index channels, const T* pixel,
                             T* out) {
  constexpr Index kStep = kLanes<T>;
  Index position = 0;
  if constexpr (Fold::kSharesLoadsOfTaps) {
    for (; position + 3 <= run.count && channels >= 2 * kStep; position += 3) {
      for (Index next = 0; next < channels; next += 2 * kStep) {
        foldTile<3, 2>(Tag<T>(), fold, run, pixel + position * run.step,
                       std::min(next, channels - 2 * kStep), channels, out + position * channels);
      }
    }
  }
  for (; position < run.count; ++position) {
    const T* in = pixel + position * run.step;
    T* to = out + position * channels;
    Index channel = 0;
    for (; channel + 4 * kStep <= channels; channel += 4 * kStep) {
      foldTile<1, 4>(Tag<T>(), fold, run, in, channel, channels, to);
    }
    for (; channel < channels && channels >= kStep; channel += kStep) {
      // The last vector may overlap.
      foldTile<1, 1>(Tag<T>(), fold, run, in, std::min(channel, channels - kStep), channels, to);
    }
    for (; channel < channels; ++channel) {
      foldTile<1, 1>(hn::CappedTag<T, 1>(), fold, run, in, channel, channels, to);
    }
  }
}

/// How many neighbouring pixels are folded as one wider pixel, so that few channels still fill
/// vectors. A Fold then sees channels up to this many times the real count.
inline Index pixelsFoldedAsOne(const Window& window) {
  const bool joins = window.channels < 16 && window.axes[2].stride == 1;
  return joins ? 16 / std::gcd<Index>(window.channels, 16) : 1;
}

template <class Fold, class T>
HWY_NOINLINE void foldWindowRun(const Fold& fold, const Window& window, WindowRun run,
                                const T* input, T* output) {
  const Index channels = window.channels;
  const Index joined = pixelsFoldedAsOne(window);
  output += run.first * channels;
  if (joined == 1 || run.count < joined) {
    foldPixels(fold, run, channels, input, output);
    return;
  }
  const Index last = run.count - joined;
  const WindowRun wide{run.taps, 0, run.count / joined, run.step * joined, run.paddedTaps};
  foldPixels(fold, wide, joined * channels, input, output);
  if (run.count % joined == 0) return;
  // One more, which overlaps, ends the run.
  run.count = 1;
  foldPixels(fold, run, joined * channels, input + last * run.step, output + last * channels);
}

}  // namespace stridewise::kernels
