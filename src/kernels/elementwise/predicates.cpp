#include <utility>

#include "kernels/elementwise/binary.h"
#include "kernels/elementwise/row_loops.h"

namespace stridewise::kernels {
namespace {

using EqualLanes = decltype([](auto a, auto b) { return hn::Eq(a, b); });
using UnequalLanes = decltype([](auto a, auto b) { return hn::Ne(a, b); });

template <class T>
RowKernel::Loop comparisonLoop(BinaryKind kind) {
  using V = Vec<T>;
  if (kind == BinaryKind::Equal) return maskLoop<Wrapping<T>, EqualLanes>;
  if (kind == BinaryKind::NotEqual) return maskLoop<Wrapping<T>, UnequalLanes>;
  if (kind == BinaryKind::Less) return maskLoop<T, decltype([](V a, V b) { return hn::Lt(a, b); })>;
  return maskLoop<T, decltype([](V a, V b) { return hn::Le(a, b); })>;
}

/// No dtype holds both int64 and uint64.
template <class A, class B>
RowKernel mixedSignKernel(BinaryKind kind) {
  const auto kernelOf = []<class Function>(Function /*function*/) {
    return RowKernel{scalarLoop<A, B, Function>, dtypeOf<A>(), dtypeOf<B>(), DType::Bool};
  };
  switch (kind) {
    case BinaryKind::Equal:
      return kernelOf([](A a, B b) { return std::cmp_equal(a, b); });
    case BinaryKind::NotEqual:
      return kernelOf([](A a, B b) { return std::cmp_not_equal(a, b); });
    case BinaryKind::Less:
      return kernelOf([](A a, B b) { return std::cmp_less(a, b); });
    default:
      return kernelOf([](A a, B b) { return std::cmp_less_equal(a, b); });
  }
}

RowKernel::Loop logicLoop(BinaryKind kind) {
  using V = Vec<uint8_t>;
  static constexpr auto kTruth = [](V x) { return hn::Min(x, hn::Set(Tag<uint8_t>(), 1)); };
  if (kind == BinaryKind::And) {
    return lightLoop<uint8_t>([](V a, V b) { return kTruth(hn::Min(a, b)); });
  }
  if (kind == BinaryKind::Or) {
    return lightLoop<uint8_t>([](V a, V b) { return kTruth(hn::Or(a, b)); });
  }
  return lightLoop<uint8_t>([](V a, V b) { return hn::Xor(kTruth(a), kTruth(b)); });
}

/// As in NumPy, it is wide enough for an integer beside a float.
DType comparedDType(DType a, DType b) {
  const auto isLongInteger = [](DType dtype) { return isInteger(dtype) && itemSize(dtype) >= 4; };
  const DType common = promote(a, b);
  if (isFloat(common) && (isLongInteger(a) || isLongInteger(b))) return DType::Float64;
  return common == DType::Bool ? DType::UInt8 : workingDType(common);
}

}  // namespace

RowKernel predicateKernel(BinaryKind kind, DType a, DType b) {
  if (isLogical(kind)) return {logicLoop(kind), DType::Bool, DType::Bool, DType::Bool};
  if (isSignedInteger(a) && b == DType::UInt64) return mixedSignKernel<int64_t, uint64_t>(kind);
  if (isSignedInteger(b) && a == DType::UInt64) return mixedSignKernel<uint64_t, int64_t>(kind);
  const DType compared = comparedDType(a, b);
  return {visitWorkingDType(compared, [&]<class T>() { return comparisonLoop<T>(kind); }), compared,
          compared, DType::Bool};
}

}  // namespace stridewise::kernels
