#pragma once

#include <cmath>
#include <limits>

#include "kernels/reduce/reducers.h"
#include "kernels/simd/barriers.h"
#include "kernels/simd/vector_math.h"

// How each reduction combines elements. A rule lifts a vector of `Input` to a `Partial`, which is
// cheap to merge but good for at most `kPartialVectors` vectors. The loops then add it to totals of
// a wider type: lane by lane with `addLanes`, or as one number with `collapse` and `add`.
namespace stridewise::kernels::rules {

inline constexpr Index kPartialVectors = 128;

template <class T>
HWY_INLINE void addToMemory(T* at, Vec<T> v) {
  hn::StoreU(hn::Add(hn::LoadU(Tag<T>(), at), v), Tag<T>(), at);
}

/// Adds each lane of `v` to its own element of the wider type `Wide`.
template <class Wide, class V>
HWY_INLINE void addWidened(Wide* at, V v) {
  using T = hn::TFromV<V>;
  if constexpr (sizeof(T) == sizeof(Wide)) {
    addToMemory(at, hn::BitCast(Tag<Wide>(), v));
  } else {
    const Tag<hwy::MakeWide<T>> wider;
    addWidened(at, hn::PromoteLowerTo(wider, v));
    addWidened(at + kLanes<T> / 2, hn::PromoteUpperTo(wider, v));
  }
}

template <class T>
struct Sum;

template <>
struct Sum<float> {
  using Input = float;
  using Total = double;
  using Partial = Vec<float>;
  static constexpr Input kIdentity = 0;

  static HWY_INLINE Partial lift(Vec<float> v) { return v; }
  static HWY_INLINE Partial merge(Partial a, Partial b) { return hn::Add(a, b); }
  static HWY_INLINE Total collapse(Partial p) { return hn::ReduceSum(Tag<float>(), p); }
  static HWY_INLINE void add(Totals& t, Index i, Total value) { t.values<Total>()[i] += value; }
  static HWY_INLINE void addLanes(Totals& t, Index i, Partial p) {
    addWidened(t.values<Total>() + i, p);
  }
};

/// With no wider type to turn to, totals keep their rounding errors, by Knuth's two-sum.
template <>
struct Sum<double> {
  using Input = double;
  using Total = double;
  using Partial = Vec<double>;
  static constexpr Input kIdentity = 0;

  static HWY_INLINE Partial lift(Vec<double> v) { return v; }
  static HWY_INLINE Partial merge(Partial a, Partial b) { return hn::Add(a, b); }
  static HWY_INLINE Total collapse(Partial p) { return hn::ReduceSum(Tag<double>(), p); }
  static HWY_INLINE void add(Totals& t, Index i, Total value) {
    const hn::FixedTag<double, 1> one;
    addCompensated(one, t, i, hn::Set(one, value));
  }
  static HWY_INLINE void addLanes(Totals& t, Index i, Partial p) {
    addCompensated(Tag<double>(), t, i, p);
  }
  static void settle(Totals& t, Index count) {
    for (Index i = 0; i < count; ++i) {
      // An infinite sum leaves an error of NaN.
      const double error = std::exchange(t.extras<double>()[i], 0);
      t.values<double>()[i] += std::isnan(error) ? 0 : error;
    }
  }

  template <class D>
  static HWY_INLINE void addCompensated(D d, Totals& t, Index i, hn::Vec<D> b) {
    const auto a = hn::LoadU(d, t.values<double>() + i);
    const auto sum = hn::Add(a, b);
    const auto partOfB = hn::Sub(sum, a);
    const auto error = hn::Add(hn::Sub(a, hn::Sub(sum, partOfB)), hn::Sub(b, partOfB));
    hn::StoreU(sum, d, t.values<double>() + i);
    hn::StoreU(hn::Add(hn::LoadU(d, t.extras<double>() + i), error), d, t.extras<double>() + i);
  }
};

/// Integer totals are unsigned, so that they wrap.
struct IntegerSum {
  using Total = uint64_t;
  static HWY_INLINE void add(Totals& t, Index i, Total value) { t.values<Total>()[i] += value; }
};

template <>
struct Sum<int64_t> : IntegerSum {
  using Input = uint64_t;
  using Partial = Vec<uint64_t>;
  static constexpr Input kIdentity = 0;

  static HWY_INLINE Partial lift(Partial v) { return v; }
  static HWY_INLINE Partial merge(Partial a, Partial b) { return hn::Add(a, b); }
  static HWY_INLINE Total collapse(Partial p) { return hn::ReduceSum(Tag<uint64_t>(), p); }
  static HWY_INLINE void addLanes(Totals& t, Index i, Partial p) {
    addToMemory(t.values<Total>() + i, p);
  }
};

/// Sums the two halves of each lane apart, with no shuffle: the wrapped sum of whole lanes, less
/// the sum of their high halves, is the sum of their low halves.
template <class T, class Lane>
struct SplitSum : IntegerSum {
  using Input = T;
  struct Partial {
    Vec<Lane> wrapped;
    Vec<Lane> high;
  };
  static constexpr Input kIdentity = 0;
  static constexpr int kHalf = sizeof(Lane) * 4;

  static HWY_INLINE Partial lift(Vec<T> v) {
    const auto lanes = hn::BitCast(Tag<Lane>(), v);
    return {lanes, hn::ShiftRight<kHalf>(lanes)};
  }
  static HWY_INLINE Partial merge(Partial a, Partial b) {
    return {keepAsTree(hn::Add(a.wrapped, b.wrapped)), keepAsTree(hn::Add(a.high, b.high))};
  }
  static HWY_INLINE Vec<Lane> low(Partial p) {
    return hn::Sub(p.wrapped, hn::ShiftLeft<kHalf>(p.high));
  }
};

template <class Wide>
struct ByteSum : SplitSum<uint8_t, uint16_t> {
  using Total = Wide;

  static HWY_INLINE void add(Totals& t, Index i, Total value) { t.values<Total>()[i] += value; }
  static HWY_INLINE Total collapse(Partial p) {
    return hn::ReduceSum(Tag<uint32_t>(), hn::SumsOf2(hn::Add(low(p), p.high)));
  }
  static HWY_INLINE void addLanes(Totals& t, Index i, Partial p) {
    const Tag<uint16_t> d;
    addWidened(t.values<Total>() + i, hn::InterleaveLower(d, low(p), p.high));
    addWidened(t.values<Total>() + i + 8, hn::InterleaveUpper(d, low(p), p.high));
  }
};

template <>
struct Sum<uint8_t> : ByteSum<uint64_t> {};

template <>
struct Sum<int32_t> : SplitSum<int32_t, int32_t> {
  static HWY_INLINE Total collapse(Partial p) {
    const Tag<int32_t> d;
    return static_cast<Total>(int64_t{hn::ReduceSum(d, p.high)} * 65536 + hn::ReduceSum(d, low(p)));
  }
  static HWY_INLINE void addLanes(Totals& t, Index i, Partial p) {
    const Tag<int64_t> d;
    int64_t* const at = t.values<int64_t>() + i;
    addToMemory(at, hn::Add(hn::ShiftLeft<16>(hn::PromoteLowerTo(d, p.high)),
                            hn::PromoteLowerTo(d, low(p))));
    addToMemory(at + 2, hn::Add(hn::ShiftLeft<16>(hn::PromoteUpperTo(d, p.high)),
                                hn::PromoteUpperTo(d, low(p))));
  }
};

/// For double and int64_t.
template <class T>
struct SumOfSquares : Sum<T> {
  static HWY_INLINE auto lift(typename Sum<T>::Partial v) { return hn::Mul(v, v); }
};

/// Squares are taken in float64, where they are exact and neither overflow nor vanish.
template <>
struct SumOfSquares<float> : Sum<float> {
  struct Partial {
    Vec<double> lower;
    Vec<double> upper;
  };

  static HWY_INLINE Partial lift(Vec<float> v) {
    const auto lower = hn::PromoteLowerTo(Tag<double>(), v);
    const auto upper = hn::PromoteUpperTo(Tag<double>(), v);
    return {hn::Mul(lower, lower), hn::Mul(upper, upper)};
  }
  static HWY_INLINE Partial merge(Partial a, Partial b) {
    return {hn::Add(a.lower, b.lower), hn::Add(a.upper, b.upper)};
  }
  static HWY_INLINE Total collapse(Partial p) {
    return hn::ReduceSum(Tag<double>(), hn::Add(p.lower, p.upper));
  }
  static HWY_INLINE void addLanes(Totals& t, Index i, Partial p) {
    addToMemory(t.values<Total>() + i, p.lower);
    addToMemory(t.values<Total>() + i + 2, p.upper);
  }
};

/// For double and uint64_t.
template <class T>
struct Product {
  using Input = T;
  using Total = T;
  using Partial = Vec<T>;
  static constexpr Input kIdentity = 1;

  static HWY_INLINE Partial lift(Partial v) { return v; }
  static HWY_INLINE Partial merge(Partial a, Partial b) { return hn::Mul(a, b); }
  static HWY_INLINE Total collapse(Partial p) { return hn::GetLane(p) * hn::ExtractLane(p, 1); }
  static HWY_INLINE void add(Totals& t, Index i, Total value) { t.values<T>()[i] *= value; }
  static HWY_INLINE void addLanes(Totals& t, Index i, Partial p) {
    T* const at = t.values<T>() + i;
    hn::StoreU(hn::Mul(hn::LoadU(Tag<T>(), at), p), Tag<T>(), at);
  }
};

/// Max or min. Vector instructions that propagate NaN are slow, so it is tracked in a mask.
template <class T, bool kLargest>
struct Extreme {
  using Input = T;
  using Total = T;
  using Mask = hn::Mask<Tag<T>>;
  struct Partial {
    Vec<T> value;
    Mask isNumber;
  };
  using Limits = std::numeric_limits<T>;
  static constexpr Input kIdentity =
      Limits::has_infinity ? static_cast<T>(kLargest ? -Limits::infinity() : Limits::infinity())
                           : (kLargest ? Limits::min() : Limits::max());

  /// Whether `a` replaces `b`. The first NaN beats everything.
  static HWY_INLINE bool beats(T a, T b) { return !(kLargest ? a <= b : a >= b) && !isNan(b); }
  /// The same, if `a` is a number.
  static HWY_INLINE Mask exceeds(Vec<T> a, Vec<T> b) {
    return kLargest ? hn::Gt(a, b) : hn::Lt(a, b);
  }
  static HWY_INLINE bool isNan(T value) { return Limits::has_infinity && std::isnan(value); }

  /// Keeps a NaN in `a`, and drops one in `b`.
  static HWY_INLINE Vec<T> pick(Vec<T> a, Vec<T> b) {
    return kLargest ? atLeast(a, b) : atMost(a, b);
  }

  static HWY_INLINE Partial lift(Vec<T> v) { return {v, hn::Eq(v, v)}; }
  /// One comparison finds a NaN in either.
  static HWY_INLINE Partial liftPair(Vec<T> a, Vec<T> b) {
    const Vec<T> value = pick(a, b);
    if constexpr (!Limits::has_infinity) return lift(value);
    return {value, kLargest ? hn::Le(b, value) : hn::Ge(b, value)};
  }
  static HWY_INLINE Partial merge(Partial a, Partial b) {
    const Mask isNumber = hn::And(a.isNumber, b.isNumber);
    return {keepAsTree(pick(a.value, b.value)),
            Limits::has_infinity ? keepAsTree(isNumber) : isNumber};
  }
  static HWY_INLINE Total collapse(Partial p) {
    if (Limits::has_infinity && !hn::AllTrue(Tag<T>(), p.isNumber)) return Limits::quiet_NaN();
    return kLargest ? hn::ReduceMax(Tag<T>(), p.value) : hn::ReduceMin(Tag<T>(), p.value);
  }
  static HWY_INLINE void add(Totals& t, Index i, Total value) {
    T& total = t.values<T>()[i];
    total = beats(value, total) ? value : total;
  }
  static HWY_INLINE void addLanes(Totals& t, Index i, Partial p) {
    const Tag<T> d;
    Vec<T> value = pick(hn::LoadU(d, t.values<T>() + i), p.value);
    // A lane of all ones is a NaN.
    if constexpr (Limits::has_infinity)
      value = hn::Or(value, hn::VecFromMask(d, hn::Not(p.isNumber)));
    hn::StoreU(value, d, t.values<T>() + i);
  }
};

}  // namespace stridewise::kernels::rules
