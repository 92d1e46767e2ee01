#pragma once

#include <bit>
#include <numbers>

#include "kernels/simd/vector_math.h"

// The power of four floats. It works in float64, so that a result which is a float comes out exact.
namespace stridewise::kernels {
namespace detail {

using Doubles = Vec<double>;

HWY_INLINE Doubles splatDouble(double value) { return hn::Set(Tag<double>(), value); }

template <class... Higher>
HWY_INLINE Doubles series(Doubles x, double c0, double c1, Higher... higher) {
  const Doubles pair = hn::MulAdd(x, splatDouble(c1), splatDouble(c0));
  if constexpr (sizeof...(higher) == 0) {
    return pair;
  } else {
    return hn::MulAdd(hn::Mul(x, x), series(x, higher...), pair);
  }
}

/// For a normal, positive `x`.
HWY_INLINE Doubles log2OfDoubles(Doubles x) {
  const Tag<double> d;
  const Tag<uint64_t> du;
  const auto bitsOf = [&](double value) { return hn::Set(du, std::bit_cast<uint64_t>(value)); };
  // x = 2^n * m, with m between the square roots of 1/2 and 2, and log m = 2 atanh(s).
  const auto lowest = bitsOf(std::numbers::sqrt2 / 2);
  const auto shifted = hn::Add(hn::BitCast(du, x), hn::Sub(bitsOf(1), lowest));
  const Doubles n = hn::Sub(hn::BitCast(d, hn::Or(hn::ShiftRight<52>(shifted), bitsOf(0x1p52))),
                            splatDouble(0x1p52 + 1023));
  const Doubles m = hn::BitCast(d, hn::Add(hn::And(shifted, hn::Set(du, ~0ULL >> 12)), lowest));
  const Doubles s = hn::Div(hn::Sub(m, splatDouble(1)), hn::Add(m, splatDouble(1)));
  constexpr double kTwice = 2 * std::numbers::log2e;
  return hn::MulAdd(s,
                    series(hn::Mul(s, s), kTwice, kTwice / 3, kTwice / 5, kTwice / 7, kTwice / 9,
                           kTwice / 11, kTwice / 13, kTwice / 15),
                    n);
}

/// Beyond the range of floats, it stops growing or shrinking.
HWY_INLINE Doubles exp2OfDoubles(Doubles x) {
  const Doubles bounded = atLeast(atMost(x, splatDouble(200)), splatDouble(-200));
  const Doubles rounder = splatDouble(0x1.8p52 + 1023);
  const Doubles biased = hn::Add(bounded, rounder);
  const Doubles rest =
      hn::Mul(hn::Sub(bounded, hn::Sub(biased, rounder)), splatDouble(std::numbers::ln2));
  return hn::Mul(
      series(rest, 1, 1, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040, 1.0 / 40320,
             1.0 / 362880),
      hn::BitCast(Tag<double>(), hn::ShiftLeft<52>(hn::BitCast(Tag<uint64_t>(), biased))));
}

HWY_INLINE auto powerOfMagnitudes(Doubles base, Doubles exponent) {
  const Tag<double> d;
  Doubles logarithm = hn::IfThenElse(hn::Lt(base, hn::Inf(d)), log2OfDoubles(base), base);
  logarithm = hn::IfThenElse(hn::Eq(base, hn::Zero(d)), hn::Neg(hn::Inf(d)), logarithm);
  return hn::DemoteTo(hn::Half<Tag<float>>(), exp2OfDoubles(hn::Mul(exponent, logarithm)));
}

}  // namespace detail

/// Within 0.51 ULP, with the special cases of C's `pow`. Inlined, it would be computed ahead of
/// the tests that let a caller skip it.
inline HWY_NOINLINE Floats power(Floats base, Floats exponent) {
  const Tag<float> d;
  const Tag<double> wide;
  const Floats magnitude = hn::Abs(base);
  // The result is 1 in these cases, even where the product of exponent and logarithm is NaN.
  const auto isOne =
      hn::Or(hn::Eq(exponent, hn::Zero(d)),
             hn::Eq(hn::IfThenElse(hn::Eq(exponent, exponent), magnitude, base), splat(1)));
  const Floats result =
      hn::IfThenElse(isOne, splat(1),
                     hn::Combine(d,
                                 detail::powerOfMagnitudes(hn::PromoteUpperTo(wide, magnitude),
                                                           hn::PromoteUpperTo(wide, exponent)),
                                 detail::powerOfMagnitudes(hn::PromoteLowerTo(wide, magnitude),
                                                           hn::PromoteLowerTo(wide, exponent))));

  const auto isWhole = hn::Eq(hn::Round(exponent), exponent);
  const Floats half = hn::Mul(exponent, splat(0.5F));
  const auto isOdd = hn::And(isWhole, hn::Ne(hn::Round(half), half));
  const auto isComplex =
      hn::AndNot(isWhole, hn::And(hn::Lt(base, hn::Zero(d)), hn::Lt(magnitude, hn::Inf(d))));
  return hn::IfThenElse(isComplex, hn::NaN(d),
                        hn::Or(result, hn::IfThenElseZero(isOdd, hn::Xor(base, magnitude))));
}

}  // namespace stridewise::kernels
