#pragma once

#include <cstdint>
#include <limits>

#include "kernels/simd/simd.h"

// Transcendentals of four floats. Each gives NaN for NaN and its limit at an infinity. The bounds
// hold over the whole float range; an ULP is the spacing of floats at the exact result. Polynomials
// are minimax fits, and no step relies on a fused multiply-add, which SIMD128 lacks.
namespace stridewise::kernels {

using Floats = Vec<float>;

HWY_INLINE Floats splat(float value) { return hn::Set(Tag<float>(), value); }

/// `limit < x ? limit : x`, so a NaN in `x` stays. One instruction.
template <class V>
HWY_INLINE V atMost(V x, V limit) {
#if HWY_ARCH_WASM || HWY_ARCH_X86
  return hn::Min(limit, x);
#else
  return hn::IfThenElse(hn::Lt(limit, x), limit, x);
#endif
}

/// `limit > x ? limit : x`, likewise.
template <class V>
HWY_INLINE V atLeast(V x, V limit) {
#if HWY_ARCH_WASM || HWY_ARCH_X86
  return hn::Max(limit, x);
#else
  return hn::IfThenElse(hn::Gt(limit, x), limit, x);
#endif
}

/// `chosen`, or NaN where `b` is.
template <class V>
HWY_INLINE V withNaNsOf(V chosen, V b) {
  if constexpr (hwy::IsFloat<hn::TFromV<V>>()) {
    return hn::Or(chosen, hn::VecFromMask(hn::DFromV<V>(), hn::Ne(b, b)));
  } else {
    return chosen;
  }
}

/// `c0 + c1 * x + ...`, as Horner's rule in `x * x` over pairs of terms. Plain Horner's chain of
/// dependent steps is twice as long, and that, not the count of steps, limits these loops.
template <class... Higher>
HWY_INLINE Floats polynomial(Floats x, float c0, float c1, Higher... higher) {
  const Floats pair = hn::MulAdd(x, splat(c1), splat(c0));
  if constexpr (sizeof...(higher) == 0) {
    return pair;
  } else if constexpr (sizeof...(higher) == 1) {
    return hn::MulAdd(hn::Mul(x, x), splat(higher...), pair);
  } else {
    return hn::MulAdd(hn::Mul(x, x), polynomial(x, higher...), pair);
  }
}

namespace detail {

// ln 2 in two parts. The first has so few bits that its product with an exponent is exact.
inline constexpr float kLn2High = 0x1.62e4p-1F;
inline constexpr float kLn2Low = 0x1.7f7d1cp-20F;

/// `x = n * ln 2 + rest`, with a whole `n` and `|rest| <= ln 2 / 2`.
struct ExpReduction {
  HWY_INLINE explicit ExpReduction(Floats x) {
    // The sum is rounded to a whole number, whose low bits are then the biased exponent of 2^n.
    const Floats rounder = splat(0x1.8p23F + 127);
    biased = hn::MulAdd(x, splat(1.44269504F), rounder);
    n = hn::Sub(biased, rounder);
    rest = hn::NegMulAdd(n, splat(kLn2Low), hn::NegMulAdd(n, splat(kLn2High), x));
  }

  /// 2^n for an `n` from -126 to 127, and 0 for -127.
  HWY_INLINE Floats power() const {
    return hn::BitCast(Tag<float>(), hn::ShiftLeft<23>(hn::BitCast(Tag<uint32_t>(), biased)));
  }

  /// `exp(rest) - 1`.
  HWY_INLINE Floats expm1OfRest() const {
    const Floats tail =
        polynomial(rest, 0.49999997F, 0.16666546F, 0.041667435F, 0.008366259F, 0.0013870646F);
    return hn::MulAdd(hn::Mul(rest, rest), tail, rest);
  }

  Floats biased;
  Floats n;
  Floats rest;
};

}  // namespace detail

/// Within 1.5 ULP, subnormal results included.
HWY_INLINE Floats exp(Floats x) {
  const Tag<uint32_t> du;
  const detail::ExpReduction reduced(atLeast(atMost(x, splat(89.0F)), splat(-104.0F)));
  // 2^n may lie outside the normal range, so it is applied as two factors.
  const auto exponents = hn::Add(hn::BitCast(du, reduced.biased), hn::Set(du, 127));
  const auto half = hn::ShiftRight<1>(exponents);
  const Floats first = hn::BitCast(Tag<float>(), hn::ShiftLeft<23>(half));
  const Floats second = hn::BitCast(Tag<float>(), hn::ShiftLeft<23>(hn::Sub(exponents, half)));
  return hn::Mul(hn::Mul(hn::Add(reduced.expm1OfRest(), splat(1.0F)), first), second);
}

/// A cheaper one for `x <= 0`, whose result below 2^-126 may be 0. Exactly 1 at 0.
HWY_INLINE Floats expNonPositive(Floats x) {
  const detail::ExpReduction reduced(atLeast(x, splat(-88.0F)));
  return hn::Mul(reduced.power(), polynomial(reduced.rest, 1.0F, 0.9999997F, 0.49999148F,
                                             0.16667649F, 0.041898157F, 0.00828962F));
}

/// Within 1.5 ULP. In base ten, within 3 ULP, and exact for powers of ten.
template <bool kBaseTen = false>
HWY_INLINE Floats log(Floats x) {
  const Tag<float> df;
  const Tag<int32_t> di;
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  // x = 2^n * (1 + f), with 1 + f between the square roots of 1/2 and 2.
  const auto isSubnormal = hn::Lt(x, splat(0x1p-126F));
  const auto bits = hn::BitCast(di, hn::IfThenElse(isSubnormal, hn::Mul(x, splat(0x1p23F)), x));
  const auto exponent = hn::ShiftRight<23>(hn::Sub(bits, hn::Set(di, 0x3f3504f3)));
  const Floats f = hn::Sub(hn::BitCast(df, hn::Sub(bits, hn::ShiftLeft<23>(exponent))), splat(1));
  const Floats n = hn::Sub(hn::ConvertTo(df, exponent), hn::IfThenElseZero(isSubnormal, splat(23)));
  // log(1 + f) = 2 atanh(s) = f - s * (f - tail).
  const Floats s = hn::Div(f, hn::Add(f, splat(2.0F)));
  const Floats square = hn::Mul(s, s);
  const Floats tail = hn::Mul(square, polynomial(square, 0.66666776F, 0.3997758F, 0.29870942F));
  const Floats excess = hn::Mul(s, hn::Sub(f, tail));
  // The logarithm of 2 is in two parts, of which the first has an exact product with n.
  const Floats rest = kBaseTen ? hn::MulAdd(n, splat(4.605039e-6F),
                                            hn::Mul(hn::Sub(f, excess), splat(0.4342944819F)))
                               : hn::Add(f, hn::MulSub(n, splat(detail::kLn2Low), excess));
  const Floats result = hn::MulAdd(n, splat(kBaseTen ? 0x1.344p-2F : detail::kLn2High), rest);

  const auto isOrdinary = hn::And(hn::Gt(x, hn::Zero(df)), hn::Lt(x, splat(kInfinity)));
  if (hn::AllTrue(df, isOrdinary)) return result;
  // The square root is NaN below zero, and keeps NaN and infinity.
  const Floats special = hn::IfThenElse(hn::Eq(x, hn::Zero(df)), splat(-kInfinity), hn::Sqrt(x));
  return hn::IfThenElse(isOrdinary, result, special);
}

/// Within 3 ULP, and never past 1.
HWY_INLINE Floats tanh(Floats x) {
  // With m = expm1(-2 |x|), tanh |x| = -m / (m + 2).
  const detail::ExpReduction reduced(atLeast(hn::Mul(hn::Abs(x), splat(-2.0F)), splat(-20.0F)));
  const Floats power = reduced.power();
  const Floats m = hn::MulAdd(power, reduced.expm1OfRest(), hn::Sub(power, splat(1.0F)));
  return hn::CopySign(hn::Div(m, hn::Add(m, splat(2.0F))), x);
}

/// Within 4 ULP, but a result below 2^-126 may be 0.
HWY_INLINE Floats sigmoid(Floats x) {
  const Floats one = splat(1.0F);
  const Floats e = expNonPositive(hn::Or(x, splat(-0.0F)));
  // Since e <= 1, the larger of the two is e below zero and 1 otherwise.
  const Floats numerator = atLeast(e, hn::IfThenElseZero(hn::Gt(x, splat(0.0F)), one));
  return hn::Div(numerator, hn::Add(e, one));
}

/// Within 8 ULP, and never past 1.
HWY_INLINE Floats erf(Floats x) {
  const Floats a = atMost(hn::Abs(x), splat(4.1F));
  const Floats square = hn::Mul(a, a);
  const Floats p = polynomial(square, 1.1283791F, 0.19354518F, 0.053101767F, 0.0038833506F,
                              0.00028456637F, 1.9867855e-06F);
  const Floats q = polynomial(square, 1.0F, 0.5048575F, 0.11535005F, 0.015207264F, 0.0011855734F,
                              3.7420232e-05F);
  return hn::CopySignToAbs(atMost(hn::Mul(a, hn::Div(p, q)), splat(1.0F)), x);
}

/// The exact form, `x * P(X < x)` for a standard normal X. Within `4e-7 * |x|`, and in the
/// negative tail within ONNX's tolerance of `1e-7 + 1e-3 * |result|`.
HWY_INLINE Floats gelu(Floats x) {
  // The root of `P(X > a)` is a ratio of short polynomials, which is exactly 0 at the clamp.
  const Floats a = atMost(hn::Abs(x), splat(5.75F));
  const Floats p = polynomial(a, 0.11620749F, -0.054542795F, 0.008658127F, -0.00045578874F);
  const Floats q = polynomial(a, 0.9449678F, -0.2308906F, 0.13071516F, -0.015340676F, 0.0034484358F,
                              0.00027985987F);
  const Floats root = hn::Div(hn::Mul(hn::Sub(splat(5.75F), a), p), q);
  return hn::NegMulAdd(a, hn::Mul(root, root), atLeast(x, splat(0.0F)));
}

/// `x / 2 * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3)))`. Within `3e-7 * |x|` of that.
HWY_INLINE Floats geluTanh(Floats x) {
  const Floats a = atMost(hn::Abs(x), splat(15.0F));
  const Floats e = expNonPositive(hn::Mul(a, polynomial(hn::Mul(a, a), -1.5957691F, -0.07135481F)));
  return hn::Sub(atLeast(x, splat(0.0F)), hn::Div(hn::Mul(a, e), hn::Add(e, splat(1.0F))));
}

}  // namespace stridewise::kernels
