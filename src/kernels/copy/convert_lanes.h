#pragma once

#include "base/dtype.h"
#include "kernels/simd/vector_math.h"

// Four elements of a narrow dtype, to and from 32-bit lanes.
namespace stridewise::kernels {

using Int32s = Vec<int32_t>;

/// Whether `loadLanes` and `storeLanes` take `T`.
template <class T>
inline constexpr bool kFitsLanes = sizeof(T) <= 4 && !std::is_same_v<T, uint32_t>;

HWY_INLINE Floats floatsOfHalfBits(Int32s bits) {
  const Tag<float> df;
  const Tag<int32_t> di;
  const Int32s shifted = hn::ShiftLeft<13>(hn::And(bits, hn::Set(di, 0x7fff)));
  // The product rebiases the exponent and normalises subnormals.
  const Floats finite = hn::Mul(hn::BitCast(df, shifted), splat(0x1p112F));
  const Int32s special =
      hn::IfThenElseZero(hn::Gt(shifted, hn::Set(di, (0x7c00 << 13) - 1)), hn::Set(di, 0x7f800000));
  const Int32s sign = hn::ShiftLeft<31>(hn::ShiftRight<15>(bits));
  return hn::Or(finite, hn::BitCast(df, hn::Or(special, sign)));
}

/// Rounds to nearest even.
HWY_INLINE Int32s halfBitsOf(Floats x) {
  const Tag<int32_t> di;
  const Floats magnitude = atMost(hn::Abs(x), splat(65536.0F));
  const Int32s bits = hn::BitCast(di, magnitude);
  const Int32s isOdd = hn::And(hn::ShiftRight<13>(bits), hn::Set(di, 1));
  const Int32s normal =
      hn::ShiftRight<13>(hn::Add(hn::Add(bits, hn::Set(di, 0xfff - (112 << 23))), isOdd));
  // Beside 0.5, floats are as far apart as the subnormal halves.
  const Int32s subnormal =
      hn::Sub(hn::BitCast(di, hn::Add(magnitude, splat(0.5F))), hn::BitCast(di, splat(0.5F)));
  Int32s half = hn::IfThenElse(hn::Lt(bits, hn::Set(di, 113 << 23)), subnormal, normal);
  half = hn::Min(half, hn::Set(di, 0x7e00));
  return hn::Or(half, hn::And(hn::ShiftRight<16>(hn::BitCast(di, x)), hn::Set(di, 0x8000)));
}

/// Floats for a float dtype, else int32.
template <class T>
HWY_INLINE auto loadLanes(const T* from) {
  if constexpr (std::is_same_v<T, Bool8>) {
    return hn::Min(loadLanes(reinterpret_cast<const uint8_t*>(from)), hn::Set(Tag<int32_t>(), 1));
  } else if constexpr (std::is_same_v<T, Float16>) {
    return floatsOfHalfBits(loadLanes(reinterpret_cast<const uint16_t*>(from)));
  } else if constexpr (sizeof(T) == 4) {
    return hn::LoadU(Tag<T>(), from);
  } else {
    return hn::PromoteTo(Tag<int32_t>(), hn::LoadU(hn::Rebind<T, Tag<int32_t>>(), from));
  }
}

HWY_INLINE Floats asFloats(Floats x) { return x; }
HWY_INLINE Floats asFloats(Int32s x) { return hn::ConvertTo(Tag<float>(), x); }

/// To nearest even, for magnitudes below 2^22. The sum's low bits are the result.
HWY_INLINE Int32s roundedSmall(Floats x) {
  const Tag<int32_t> di;
  return hn::Sub(hn::BitCast(di, hn::Add(x, splat(0x1.8p23F))), hn::BitCast(di, splat(0x1.8p23F)));
}

/// Converts floats or int32 as `convertElement` does.
template <class T, class V>
HWY_INLINE void storeLanes(V lanes, T* to) {
  const Tag<int32_t> di;
  if constexpr (std::is_same_v<T, float>) {
    hn::StoreU(asFloats(lanes), Tag<float>(), to);
  } else if constexpr (std::is_same_v<T, Float16>) {
    storeLanes(halfBitsOf(asFloats(lanes)), reinterpret_cast<uint16_t*>(to));
  } else if constexpr (std::is_same_v<T, Bool8>) {
    const auto isTrue = hn::RebindMask(di, hn::Ne(lanes, hn::Zero(hn::DFromV<V>())));
    storeLanes(hn::IfThenElseZero(isTrue, hn::Set(di, 1)), reinterpret_cast<uint8_t*>(to));
  } else if constexpr (std::is_same_v<V, Floats>) {
    const Int32s whole = hn::ConvertTo(di, hn::IfThenElseZero(hn::Eq(lanes, lanes), lanes));
    if constexpr (sizeof(T) == 4) {
      hn::StoreU(whole, di, to);
    } else {
      const hn::Rebind<T, Tag<int32_t>> d;
      hn::StoreU(hn::DemoteTo(d, whole), d, to);
    }
  } else if constexpr (sizeof(T) == 4) {
    hn::StoreU(lanes, di, to);
  } else {
    using Unsigned = std::make_unsigned_t<T>;
    const hn::Rebind<Unsigned, Tag<int32_t>> d;
    hn::StoreU(hn::TruncateTo(d, hn::BitCast(Tag<uint32_t>(), lanes)), d,
               reinterpret_cast<Unsigned*>(to));
  }
}

}  // namespace stridewise::kernels
