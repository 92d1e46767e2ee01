#include "kernels/image/pixel_taps.h"

#include <cmath>

#include "kernels/simd/vector_math.h"

namespace stridewise::kernels {
namespace {

/// Calls `visit(pixel, weight)` wherever a row crosses a column.
template <class T, class Visit>
HWY_INLINE void forEachCrossing(const T* image, PixelTaps rows, PixelTaps columns,
                                const Visit& visit) {
  STRIDEWISE_PLAIN_LOOP
  for (const PixelTap& row : rows) {
    STRIDEWISE_PLAIN_LOOP
    for (const PixelTap& column : columns) {
      visit(image + row.offset + column.offset, static_cast<T>(row.weight * column.weight));
    }
  }
}

/// The channels from `first` on, `kVectors` vectors at a time as far as they go. Gives the next.
template <Index kVectors>
HWY_INLINE Index sumVectorsOfTaps(float* out, const float* image, Index first, Index end,
                                  PixelTaps rows, PixelTaps columns) {
  const Tag<float> d;
  constexpr Index kN = kLanes<float>;
  STRIDEWISE_PLAIN_LOOP
  for (; first + kVectors * kN <= end; first += kVectors * kN) {
    Floats sums[kVectors];
    for (Floats& sum : sums) sum = hn::Zero(d);
    forEachCrossing(image + first, rows, columns, [&](const float* pixel, float weight) {
      for (Index i = 0; i < kVectors; ++i)
        sums[i] = hn::MulAdd(hn::LoadU(d, pixel + i * kN), splat(weight), sums[i]);
    });
    for (Index i = 0; i < kVectors; ++i) hn::StoreU(sums[i], d, out + first + i * kN);
  }
  return first;
}

}  // namespace

template <class T>
HWY_NOINLINE void sumOfTaps(T* out, const T* image, const TapChannels& channels, PixelTaps rows,
                            PixelTaps columns) {
  Index c = 0;
  if constexpr (std::is_same_v<T, float>) {
    const Index end = channels.inVectors(kLanes<T>);
    c = sumVectorsOfTaps<1>(out, image, sumVectorsOfTaps<4>(out, image, 0, end, rows, columns), end,
                            rows, columns);
  }
  STRIDEWISE_PLAIN_LOOP
  for (; c < channels.count; ++c) {
    T sum = 0;
    forEachCrossing(image + c * channels.step, rows, columns,
                    [&](const T* pixel, T weight) { sum += *pixel * weight; });
    out[c * channels.outStep] = sum;
  }
}

template <class T>
HWY_NOINLINE void largestOfTaps(T* out, const T* image, const TapChannels& channels, PixelTaps rows,
                                PixelTaps columns) {
  STRIDEWISE_PLAIN_LOOP
  for (Index c = 0; c < channels.count; ++c) {
    T largest = rows.empty() || columns.empty() ? 0 : -std::numeric_limits<T>::infinity();
    forEachCrossing(image + c * channels.step, rows, columns, [&](const T* pixel, T weight) {
      const T term = *pixel * weight;
      if (term > largest || std::isnan(term)) largest = term;
    });
    out[c * channels.outStep] = largest;
  }
}

template void sumOfTaps(float*, const float*, const TapChannels&, PixelTaps, PixelTaps);
template void sumOfTaps(double*, const double*, const TapChannels&, PixelTaps, PixelTaps);
template void largestOfTaps(float*, const float*, const TapChannels&, PixelTaps, PixelTaps);
template void largestOfTaps(double*, const double*, const TapChannels&, PixelTaps, PixelTaps);

}  // namespace stridewise::kernels
