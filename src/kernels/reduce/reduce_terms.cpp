#include "kernels/reduce/reduce_terms.h"

#include <cmath>
#include <limits>

#include "kernels/simd/vector_math.h"

namespace stridewise::kernels {
namespace {

constexpr float kLog2OfE = 1.44269504F;
constexpr float kLeastExponent = -127;

/// `2^exponent = power * 2^fraction`, for an exponent from `kLeastExponent` to 0.
struct SplitExponent {
  HWY_INLINE explicit SplitExponent(Floats exponent) {
    // The sum is rounded to a whole number, whose low bits are the biased exponent, or 0 for -127.
    const Floats rounder = splat(0x1.8p23F + 127);
    const Floats rounded = hn::Add(exponent, rounder);
    fraction = hn::Sub(exponent, hn::Sub(rounded, rounder));
    power = hn::BitCast(Tag<float>(), hn::ShiftLeft<23>(hn::BitCast(Tag<uint32_t>(), rounded)));
  }

  Floats fraction;
  Floats power;
};

HWY_INLINE Floats exp2OfFraction(Floats f) {
  const Floats square = hn::Mul(f, f);
  const Floats high = hn::MulAdd(square, polynomial(f, 0.009671513F, 0.0013264727F),
                                 polynomial(f, 0.24022242F, 0.055507336F));
  return hn::MulAdd(square, high, polynomial(f, 1.0F, 0.693147F));
}

/// `exp(x)` for `x <= 0`, with half the latency of `expNonPositive`, which is what limits this
/// loop. It rounds `x / ln 2`, an error no larger than the subtraction that gave `x` has made
/// already.
HWY_INLINE Floats expOfDeviation(Floats x) {
  const SplitExponent split(atLeast(hn::Mul(x, splat(kLog2OfE)), splat(kLeastExponent)));
  return hn::Mul(exp2OfFraction(split.fraction), split.power);
}

/// Short enough to bound the drift of a float32 sum.
constexpr Index kExponentialRun = 256;

/// The same for a run of whole vectors, none of them NaN, in two loops: a processor overlaps more
/// turns of two short chains than of one long one. Gives their sum.
HWY_INLINE Floats addExponentialRun(float* to, const float* from, Index count, Floats center,
                                    Floats sums) {
  const Tag<float> d;
  const Tag<uint32_t> bits;
  alignas(16) float powers[kExponentialRun];
  HWY_UNROLL(1)
  for (Index i = 0; i < count; i += 4) {
    const Floats exponent = hn::Mul(hn::Sub(hn::LoadU(d, from + i), center), splat(kLog2OfE));
    // Negative floats order as their bits do, backwards, and integer units are idle here.
    const SplitExponent split(hn::BitCast(
        d, hn::Min(hn::BitCast(bits, exponent), hn::BitCast(bits, splat(kLeastExponent)))));
    hn::StoreU(split.fraction, d, to + i);
    hn::Store(split.power, d, powers + i);
  }
  HWY_UNROLL(1)
  for (Index i = 0; i < count; i += 4) {
    const Floats term = hn::Mul(exp2OfFraction(hn::LoadU(d, to + i)), hn::Load(d, powers + i));
    hn::StoreU(term, d, to + i);
    sums = hn::Add(sums, term);
  }
  return sums;
}

HWY_INLINE Vec<double> expOfDeviation(Vec<double> x) {
  return hn::Dup128VecFromValues(Tag<double>(), std::exp(hn::GetLane(x)),
                                 std::exp(hn::ExtractLane(x, 1)));
}

template <Term kTerm, class V>
HWY_INLINE V termOf(V deviation) {
  if constexpr (kTerm == Term::Abs) return hn::Abs(deviation);
  if constexpr (kTerm == Term::Exp) return expOfDeviation(deviation);
  return deviation;
}

/// For rows at least a vector long.
template <Term kTerm, class T>
HWY_NOINLINE void computeTermRows(Plane to, Plane from, Centers centers) {
  const Tag<T> d;
  constexpr Index kN = kLanes<T>;
  const auto* const values = reinterpret_cast<const T*>(centers.values);
  const bool perColumn = values != nullptr && !centers.perRow;
  const Index width = from.inner.size;
  // A row's own center is read from memory too, so that one loop serves both.
  alignas(16) std::array<T, kN> repeated;
  const T* const center = perColumn ? values : repeated.data();
  const Index columnMask = perColumn ? -1 : 0;
  for (Index row = 0; row < from.outer.size; ++row) {
    const T* const source = from.row<T>(row);
    T* const target = to.row<T>(row);
    hn::Store(hn::Set(d, values != nullptr && centers.perRow ? values[row] : 0), d,
              repeated.data());
    const auto termAt = [&](Index i) __attribute__((always_inline)) {
      return termOf<kTerm>(
          hn::Sub(hn::LoadU(d, source + i), hn::LoadU(d, center + (i & columnMask))));
    };
    // The last vector may overlap the one before, so it is read before that is overwritten.
    const auto last = termAt(width - kN);
    HWY_UNROLL(1)
    for (Index i = 0; i < width - kN; i += kN) hn::StoreU(termAt(i), d, target + i);
    hn::StoreU(last, d, target + width - kN);
  }
}

template <Term kTerm, class T>
void computeTermsAs(const Plane& to, const Plane& from, Centers centers) {
  const Index width = from.inner.size;
  if (width >= kLanes<T>) return computeTermRows<kTerm, T>(to, from, centers);
  const Tag<T> d;
  for (Index row = 0; row < from.outer.size; ++row) {
    const auto* const values = reinterpret_cast<const T*>(centers.values);
    const auto center = values == nullptr ? hn::Zero(d)
                        : centers.perRow  ? hn::Set(d, values[row])
                                          : hn::LoadN(d, values, width);
    hn::StoreN(termOf<kTerm>(hn::Sub(hn::LoadN(d, from.row<T>(row), width), center)), d,
               to.row<T>(row), width);
  }
}

template <class T>
void computeTermsOf(Term term, const Plane& to, const Plane& from, Centers centers) {
  if (term == Term::Abs) {
    computeTermsAs<Term::Abs, T>(to, from, centers);
  } else if constexpr (std::is_floating_point_v<T>) {
    (term == Term::Exp ? computeTermsAs<Term::Exp, T>
                       : computeTermsAs<Term::Deviation, T>)(to, from, centers);
  }
}

}  // namespace

HWY_NOINLINE double sumExponentialsOfRow(float* to, const float* from, Index count, float largest) {
  const Tag<float> d;
  const Index whole = count - count % 4;
  Floats last = hn::Zero(d);
  // The last vector overlaps the one before, so it is read before that is overwritten.
  if (whole < count) last = expOfDeviation(hn::Sub(hn::LoadU(d, from + count - 4), splat(largest)));
  Floats sums = hn::IfThenZeroElse(hn::FirstN(d, whole + 4 - count), last);
  double total = 0;
  for (Index i = 0; i < whole; i += kExponentialRun, sums = hn::Zero(d)) {
    total +=
        hn::ReduceSum(d, addExponentialRun(to + i, from + i, std::min(kExponentialRun, whole - i),
                                           splat(largest), sums));
  }
  if (whole < count) hn::StoreU(last, d, to + count - 4);
  return std::isfinite(largest) ? total : std::numeric_limits<double>::quiet_NaN();
}

void computeTerms(Term term, DType dtype, const Plane& to, const Plane& from, Centers centers) {
  if (dtype == DType::Float32) {
    computeTermsOf<float>(term, to, from, centers);
  } else if (dtype == DType::Float64) {
    computeTermsOf<double>(term, to, from, centers);
  } else {
    computeTermsOf<int64_t>(term, to, from, centers);
  }
}

}  // namespace stridewise::kernels
