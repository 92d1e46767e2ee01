#pragma once

#include "kernels/elementwise/row_kernel.h"
#include "kernels/simd/barriers.h"
#include "kernels/simd/simd.h"

// The loops behind every `RowKernel`. `Function` is the type of a lambda with no captures.
namespace stridewise::kernels {

/// Reads a `Stream` from its start.
template <class T>
class StreamReader {
 public:
  StreamReader(Stream stream, Index elementsPerStep)
      : at_(reinterpret_cast<const T*>(stream.data)), step_(stream.stride * elementsPerStep) {}

  T element() const { return *at_; }
  Vec<T> vector(Index i = 0) const { return hn::LoadU(Tag<T>(), at_ + i * kLanes<T>); }
  void advance() {
    at_ += step_;
    keepAsPointer(at_);
  }

 private:
  const T* at_;
  Index step_;
};

/// Calls `function(a)`, `function(a, b)` or `function(a, alpha, beta)`, whichever it takes.
template <class Function, class V, class ReadB>
HWY_INLINE auto applyToLanes(V a, const ReadB& readB, V alpha, V beta) {
  if constexpr (std::is_invocable_v<Function, V>) {
    return Function()(a);
  } else if constexpr (std::is_invocable_v<Function, V, V, V>) {
    return Function()(a, alpha, beta);
  } else {
    return Function()(a, readB());
  }
}

template <class Function, class V>
inline constexpr bool kTakesTwo = std::is_invocable_v<Function, V, V>;

/// Vectors to vectors, `kUnroll` of them in each step.
template <class T, class Function, Index kUnroll>
void vectorLoop(void* out, const RowInputs& in, Index count) {
  constexpr Index kStep = kUnroll * kLanes<T>;
  static_assert(kGroup % kStep == 0);
  const Tag<T> d;
  StreamReader<T> a(in.a, kStep);
  StreamReader<T> b(in.b, kStep);
  Vec<T> alpha = hn::Zero(d);
  Vec<T> beta = hn::Zero(d);
  if constexpr (std::is_floating_point_v<T>) {
    alpha = hn::Set(d, in.alpha);
    beta = hn::Set(d, in.beta);
  }
  T* to = static_cast<T*>(out);
  const T* const end = to + count;
  const auto step = [&](const auto& vectorOfB) __attribute__((always_inline)) {
    // All loads come first, so that none waits to learn whether a store overlaps it.
    Vec<T> results[kUnroll];
    for (Index i = 0; i < kUnroll; ++i) {
      const auto readB = [&] { return vectorOfB(i); };
      results[i] = applyToLanes<Function>(a.vector(i), readB, alpha, beta);
    }
    for (Index i = 0; i < kUnroll; ++i) hn::StoreU(results[i], d, to + i * kLanes<T>);
    a.advance();
    to += kStep;
    keepAsPointer(to);
  };
  // A light function is limited by its loads, so a scalar is worth a register.
  if constexpr (kUnroll > 1 && kTakesTwo<Function, Vec<T>>) {
    if (in.b.repeats()) {
      const Vec<T> scalar = b.vector();
      STRIDEWISE_PLAIN_LOOP
      do {
        step([&](Index) { return scalar; });
      } while (to != end);
      return;
    }
  }
  STRIDEWISE_PLAIN_LOOP
  do {
    step([&](Index i) { return b.vector(i); });
    if constexpr (kTakesTwo<Function, Vec<T>>) b.advance();
  } while (to != end);
}

/// Element by element, for what has no vector form.
template <class A, class B, class Function>
void scalarLoop(void* out, const RowInputs& in, Index count) {
  StreamReader<A> a(in.a, 1);
  StreamReader<B> b(in.b, 1);
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < count; ++i, a.advance()) {
    if constexpr (std::is_invocable_v<Function, A>) {
      static_cast<std::invoke_result_t<Function, A>*>(out)[i] = Function()(a.element());
    } else {
      static_cast<std::invoke_result_t<Function, A, B>*>(out)[i] =
          Function()(a.element(), b.element());
      b.advance();
    }
  }
}

/// The masks of `Narrow`'s count of lanes, from vector `first` on, as lanes of 0 and -1.
template <class Narrow, class T, class MaskAt>
HWY_INLINE Vec<Narrow> narrowedMasks(const MaskAt& maskAt, Index first) {
  const Tag<Narrow> d;
  if constexpr (sizeof(Narrow) == sizeof(T)) {
    return hn::BitCast(d, hn::VecFromMask(Tag<T>(), maskAt(first)));
  } else {
    using Wide = hwy::MakeWide<Narrow>;
    const auto low = narrowedMasks<Wide, T>(maskAt, first);
    const auto high = narrowedMasks<Wide, T>(maskAt, first + kLanes<Wide> / kLanes<T>);
    if constexpr (sizeof(Wide) == 8) {
      return hn::ConcatEven(d, hn::BitCast(d, high), hn::BitCast(d, low));
    } else {
      return hn::OrderedDemote2To(d, low, high);
    }
  }
}

/// Vectors to masks, stored as bools.
template <class T, class Function>
void maskLoop(void* out, const RowInputs& in, Index count) {
  const Tag<int8_t> d;
  StreamReader<T> a(in.a, kGroup);
  StreamReader<T> b(in.b, kGroup);
  const auto maskAt = [&](Index i) {
    if constexpr (kTakesTwo<Function, Vec<T>>) {
      return Function()(a.vector(i), b.vector(i));
    } else {
      return Function()(a.vector(i));
    }
  };
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < count; i += kGroup, a.advance()) {
    hn::StoreU(hn::Neg(narrowedMasks<int8_t, T>(maskAt, 0)), d, static_cast<int8_t*>(out) + i);
    if constexpr (kTakesTwo<Function, Vec<T>>) b.advance();
  }
}

/// For a function of a few instructions, whose float32 loop is worth unrolling.
template <class T, class Function>
constexpr RowKernel::Loop lightLoop(Function /*function*/) {
  return vectorLoop < T, Function, std::is_same_v<T, float> ? 4 : 1 > ;
}

/// The dtype that floats are computed in: float16 goes through float32.
constexpr DType workingDType(DType dtype) {
  return dtype == DType::Float16 ? DType::Float32 : dtype;
}

/// `visitDType` over the dtypes that have loops: float16 comes as float, and bool as uint8.
template <class Visitor>
RowKernel::Loop visitWorkingDType(DType dtype, const Visitor& visit) {
  return visitDType(dtype, [&]<class T>() -> RowKernel::Loop {
    using Number = std::conditional_t<std::is_same_v<T, Bool8>, uint8_t, T>;
    return visit
        .template operator()<std::conditional_t<std::is_same_v<T, Float16>, float, Number>>();
  });
}

/// For arithmetic that wraps, where signed and unsigned integers share a loop.
template <class T>
using Wrapping = std::conditional_t<std::is_integral_v<T>, hwy::MakeUnsigned<T>, T>;

}  // namespace stridewise::kernels
