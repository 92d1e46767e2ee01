#include "kernels/image/pixel_taps.h"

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
      visit(image + row.offset + column.offset,
            hn::Set(Tag<T>(), static_cast<T>(row.weight * column.weight)));
    }
  }
}

}  // namespace

template <class T>
HWY_NOINLINE void sumOfTaps(T* out, const T* image, Index channels, PixelTaps rows,
                            PixelTaps columns) {
  const Tag<T> d;
  constexpr Index kN = kLanes<T>;
  Index c = 0;
  if constexpr (std::is_same_v<T, float>) {
    for (; c + 4 * kN <= channels; c += 4 * kN) {
      Vec<T> sums[4] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
      forEachCrossing(image + c, rows, columns, [&](const T* pixel, Vec<T> weight) {
        for (Index i = 0; i < 4; ++i)
          sums[i] = hn::MulAdd(hn::LoadU(d, pixel + i * kN), weight, sums[i]);
      });
      for (Index i = 0; i < 4; ++i) hn::StoreU(sums[i], d, out + c + i * kN);
    }
  }
  STRIDEWISE_PLAIN_LOOP
  for (; c < channels; c += kN) {
    const auto lanes = static_cast<size_t>(channels - c);
    Vec<T> sum = hn::Zero(d);
    forEachCrossing(image + c, rows, columns, [&](const T* pixel, Vec<T> weight) {
      sum = hn::MulAdd(hn::LoadN(d, pixel, lanes), weight, sum);
    });
    hn::StoreN(sum, d, out + c, lanes);
  }
}

template <class T>
HWY_NOINLINE void largestOfTaps(T* out, const T* image, Index channels, PixelTaps rows,
                                PixelTaps columns) {
  const Tag<T> d;
  STRIDEWISE_PLAIN_LOOP
  for (Index c = 0; c < channels; c += kLanes<T>) {
    const auto lanes = static_cast<size_t>(channels - c);
    Vec<T> largest = rows.empty() || columns.empty() ? hn::Zero(d) : hn::Neg(hn::Inf(d));
    forEachCrossing(image + c, rows, columns, [&](const T* pixel, Vec<T> weight) {
      const Vec<T> term = hn::Mul(hn::LoadN(d, pixel, lanes), weight);
      largest = withNaNsOf(atLeast(largest, term), term);
    });
    hn::StoreN(largest, d, out + c, lanes);
  }
}

template void sumOfTaps(float*, const float*, Index, PixelTaps, PixelTaps);
template void sumOfTaps(double*, const double*, Index, PixelTaps, PixelTaps);
template void largestOfTaps(float*, const float*, Index, PixelTaps, PixelTaps);
template void largestOfTaps(double*, const double*, Index, PixelTaps, PixelTaps);

}  // namespace stridewise::kernels
