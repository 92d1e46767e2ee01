#pragma once

#include <cmath>
#include <numbers>

#include "kernels/simd/vector_math.h"

// Trigonometry of four floats, in the manner of vector_math.h.
namespace stridewise::kernels {

/// Half-turns are taken off in double precision, which is exact enough below 2^20.
template <bool kCosine>
HWY_INLINE Floats sineOrCosine(Floats x) {
  const Tag<float> df;
  const Tag<double> dd;
  const Floats magnitude = hn::Abs(x);
  Vec<uint32_t> parities[2];
  const auto reduce = [&](Vec<double> a, int half) {
    const auto rounder = hn::Set(dd, 0x1.8p52);
    const auto offset = hn::Set(dd, kCosine ? 0.5 : 0.0);
    const auto rounded = hn::Add(hn::MulAdd(a, hn::Set(dd, std::numbers::inv_pi), offset), rounder);
    parities[half] = hn::BitCast(Tag<uint32_t>(), rounded);
    const auto n = hn::Sub(hn::Sub(rounded, rounder), offset);
    const auto rest = hn::NegMulAdd(n, hn::Set(dd, 0x1.921fb544p1), a);
    return hn::DemoteTo(hn::Half<Tag<float>>(),
                        hn::NegMulAdd(n, hn::Set(dd, 0x1.0b4611a626331p-33), rest));
  };
  const Floats r = hn::Combine(df, reduce(hn::PromoteUpperTo(dd, magnitude), 1),
                               reduce(hn::PromoteLowerTo(dd, magnitude), 0));
  const Floats square = hn::Mul(r, r);
  const Floats tail = polynomial(square, -0.1666666F, 0.008333069F, -1.9809778e-4F, 2.606103e-6F);
  const Floats sine = atLeast(atMost(hn::MulAdd(hn::Mul(r, square), tail, r), splat(1)), splat(-1));
  const auto odd = hn::ShiftLeft<31>(hn::ConcatEven(Tag<uint32_t>(), parities[1], parities[0]));
  Floats result = hn::Xor(sine, hn::BitCast(df, odd));
  if constexpr (!kCosine) result = hn::Xor(result, hn::Xor(x, magnitude));

  const auto isHuge = hn::Gt(magnitude, splat(0x1p20F));
  if (hn::AllFalse(df, isHuge)) return result;
  alignas(16) float lanes[kLanes<float>];
  hn::Store(x, df, lanes);
  STRIDEWISE_PLAIN_LOOP
  for (float& lane : lanes) {
    lane = static_cast<float>(kCosine ? std::cos(double{lane}) : std::sin(double{lane}));
  }
  return hn::IfThenElse(isHuge, hn::Load(df, lanes), result);
}

/// Within 3 ULP.
inline HWY_NOINLINE Floats atan(Floats x) {
  // The angle is turned back by 0, 1 or 2 eighths of a circle, to within half of one.
  const Floats a = hn::Abs(x);
  const Floats one = splat(1);
  const auto pastFirst = hn::Gt(a, splat(std::numbers::sqrt2_v<float> - 1));
  const auto pastSecond = hn::Gt(a, splat(std::numbers::sqrt2_v<float> + 1));
  const auto choose = [&](Floats none, Floats once, Floats twice) {
    return hn::IfThenElse(pastSecond, twice, hn::IfThenElse(pastFirst, once, none));
  };
  const Floats t = hn::Div(choose(a, hn::Sub(a, one), splat(-1)), choose(one, hn::Add(a, one), a));
  const Floats square = hn::Mul(t, t);
  const Floats tail = polynomial(square, -0.33332956F, 0.19977926F, -0.13879848F, 0.08060303F);
  constexpr float kEighth = std::numbers::pi_v<float> / 4;
  const Floats turned = choose(splat(0), splat(kEighth), splat(2 * kEighth));
  return hn::CopySignToAbs(hn::Add(turned, hn::MulAdd(hn::Mul(t, square), tail, t)), x);
}

/// Within 5 ULP, as is `acos`.
HWY_INLINE Floats asin(Floats x) {
  return atan(hn::Div(x, hn::Sqrt(hn::Mul(hn::Sub(splat(1), x), hn::Add(splat(1), x)))));
}

HWY_INLINE Floats acos(Floats x) {
  return hn::Mul(splat(2), atan(hn::Sqrt(hn::Div(hn::Sub(splat(1), x), hn::Add(splat(1), x)))));
}

}  // namespace stridewise::kernels
