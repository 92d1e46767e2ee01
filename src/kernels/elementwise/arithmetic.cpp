#include <cmath>

#include "base/error.h"
#include "kernels/elementwise/binary.h"
#include "kernels/elementwise/row_loops.h"
#include "kernels/simd/vector_power.h"

namespace stridewise::kernels {
namespace {

// Named, so that signed and unsigned integers share a loop.
constexpr auto kAddLanes = [](auto a, auto b) { return hn::Add(a, b); };
constexpr auto kSubtractLanes = [](auto a, auto b) { return hn::Sub(a, b); };
constexpr auto kMultiplyLanes = [](auto a, auto b) { return hn::Mul(a, b); };

template <class T>
T truncatedQuotient(T a, T b) {
  if (b == 0) return 0;
  // The lowest value over -1 would trap.
  if (std::is_signed_v<T> && b == T(-1)) return static_cast<T>(-static_cast<Wrapping<T>>(a));
  return a / b;
}

template <class T>
T truncatedRemainder(T a, T b) {
  if constexpr (std::is_same_v<T, float>) {
    // In float64 the quotient and its product are exact this far. `fmod` loops over its bits.
    const double whole = std::trunc(double{a} / b);
    if (std::fabs(whole) < 0x1p28 && std::isfinite(b))
      return std::copysign(static_cast<float>(a - whole * b), a);
  }
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(std::fmod(double{a}, double{b}));
  } else {
    return b == 0 || (std::is_signed_v<T> && b == T(-1)) ? 0 : a % b;
  }
}

template <class T>
T flooredRemainder(T a, T b) {
  const T rest = truncatedRemainder(a, b);
  if constexpr (std::is_floating_point_v<T>) {
    if (rest == 0) return std::copysign(T{0}, b);
  }
  if constexpr (std::is_signed_v<T>) {
    if (rest != 0 && (rest < 0) != (b < 0)) return rest + b;
  }
  return rest;
}

uint64_t wrappingPower(uint64_t base, uint64_t exponent) {
  uint64_t result = 1;
  for (; exponent != 0; exponent >>= 1, base *= base) {
    if ((exponent & 1) != 0) result *= base;
  }
  return result;
}

int64_t truncatedPower(int64_t base, int64_t exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  return static_cast<int64_t>(
      wrappingPower(static_cast<uint64_t>(base), static_cast<uint64_t>(exponent)));
}

int64_t wholePower(int64_t base, int64_t exponent) {
  if (exponent < 0) {
    fail(ErrorCode::Value, "the integer ", base, " cannot be raised to the negative power ",
         exponent, "; cast it to a float first");
  }
  return truncatedPower(base, exponent);
}

using kernels::power;

Vec<double> power(Vec<double> base, Vec<double> exponent) {
  return hn::Dup128VecFromValues(Tag<double>(), std::pow(hn::GetLane(base), hn::GetLane(exponent)),
                                 std::pow(hn::ExtractLane(base, 1), hn::ExtractLane(exponent, 1)));
}

/// Squares, cubes and roots need no logarithm. Each lane's result depends on that lane alone.
template <class T>
Vec<T> floatPower(Vec<T> base, Vec<T> exponent) {
  const Tag<T> d;
  const auto isSquare = hn::Eq(exponent, hn::Set(d, 2));
  Vec<T> quick = hn::Mul(base, base);
  if (hn::AllTrue(d, isSquare)) return quick;
  const auto isCube = hn::Eq(exponent, hn::Set(d, 3));
  quick = hn::IfThenElse(isCube, hn::Mul(quick, base), quick);
  if (hn::AllTrue(d, isCube)) return quick;
  const auto isRoot = hn::And(hn::Eq(exponent, hn::Set(d, 0.5)), hn::Ge(base, hn::Zero(d)));
  quick = hn::IfThenElse(isRoot, hn::Sqrt(hn::Abs(base)), quick);
  if (hn::AllTrue(d, isRoot)) return quick;

  return hn::IfThenElse(hn::Or(hn::Or(isSquare, isCube), isRoot), quick, power(base, exponent));
}

template <class T, T (*kFunction)(T, T)>
constexpr RowKernel::Loop kScalarLoopOf =
    scalarLoop<T, T, decltype([](T a, T b) { return kFunction(a, b); })>;

/// The kinds that have a loop in every dtype; null for the others.
template <class T>
RowKernel::Loop lanewiseLoop(BinaryKind kind) {
  using V = Vec<T>;
  switch (kind) {
    case BinaryKind::Add:
      return lightLoop<Wrapping<T>>(kAddLanes);
    case BinaryKind::Sub:
      return lightLoop<Wrapping<T>>(kSubtractLanes);
    case BinaryKind::Mul:
      return lightLoop<Wrapping<T>>(kMultiplyLanes);
    case BinaryKind::Max:
      return lightLoop<T>([](V a, V b) { return withNaNsOf(atLeast(a, b), b); });
    case BinaryKind::Min:
      return lightLoop<T>([](V a, V b) { return withNaNsOf(atMost(a, b), b); });
    default:
      return nullptr;
  }
}

/// The other kinds, for floats and 64-bit integers.
template <class T>
RowKernel::Loop wideLoop(BinaryKind kind) {
  using V = Vec<T>;
  if (kind == BinaryKind::Mod) return kScalarLoopOf<T, flooredRemainder<T>>;
  if (kind == BinaryKind::FMod) return kScalarLoopOf<T, truncatedRemainder<T>>;
  if (kind == BinaryKind::PRelu) {
    return lightLoop<T>(
        [](V a, V b) { return hn::IfThenElse(hn::Lt(a, hn::Zero(Tag<T>())), hn::Mul(a, b), a); });
  }
  if constexpr (std::is_floating_point_v<T>) {
    if (isDivision(kind)) return lightLoop<T>([](V a, V b) { return hn::Div(a, b); });
    return vectorLoop<T, decltype([](V a, V b) { return floatPower<T>(a, b); }), 1>;
  } else {
    if (isDivision(kind)) return kScalarLoopOf<T, truncatedQuotient<T>>;
    if constexpr (std::is_signed_v<T>) {
      return kind == BinaryKind::Pow ? kScalarLoopOf<T, wholePower>
                                     : kScalarLoopOf<T, truncatedPower>;
    } else {
      return kScalarLoopOf<T, wrappingPower>;
    }
  }
}

/// A float cannot hold every integer, and rounding an odd exponent would lose the result's sign.
template <class T, class Whole>
void integerPowerLoop(void* out, const RowInputs& in, Index count) {
  const Whole first = *reinterpret_cast<const Whole*>(in.b.data);
  if (in.b.repeats() && std::fabs(static_cast<T>(first)) < 0x1p24) {
    std::array<T, kGroup> exponents;
    exponents.fill(static_cast<T>(first));
    wideLoop<T>(BinaryKind::Pow)(out, {in.a, {reinterpret_cast<std::byte*>(exponents.data()), 0}},
                                 count);
    return;
  }
  scalarLoop<T, Whole, decltype([](T base, Whole exponent) {
               const auto size =
                   static_cast<T>(std::pow(std::fabs(double{base}), static_cast<double>(exponent)));
               return exponent % 2 == 0 ? size : std::copysign(size, base);
             })>(out, in, count);
}

template <class T>
RowKernel integerPowerKernelOf(DType exponent) {
  if (exponent == DType::UInt64) {
    return {integerPowerLoop<T, uint64_t>, dtypeOf<T>(), DType::UInt64, dtypeOf<T>()};
  }
  return {integerPowerLoop<T, int64_t>, dtypeOf<T>(), DType::Int64, dtypeOf<T>()};
}

uint64_t shiftedLeft(uint64_t a, uint64_t count) { return count < 64 ? a << count : 0; }

template <class T>
T shiftedRight(T a, T count) {
  // In two steps, since one by the whole width is undefined.
  return static_cast<uint64_t>(count) < 64 ? a >> count : a >> 63 >> 1;
}

RowKernel bitwiseKernel(BinaryKind kind, DType dtype) {
  const auto onBits = [&](auto function) {
    return RowKernel{visitWidth(itemSize(dtype), [&]<class T>() { return lightLoop<T>(function); }),
                     dtype, dtype, dtype};
  };
  if (kind == BinaryKind::BitAnd) return onBits([](auto a, auto b) { return hn::And(a, b); });
  if (kind == BinaryKind::BitOr) return onBits([](auto a, auto b) { return hn::Or(a, b); });
  if (kind == BinaryKind::BitXor) return onBits([](auto a, auto b) { return hn::Xor(a, b); });
  // Narrower integers are shifted in 64 bits, and wrap back.
  if (kind == BinaryKind::ShiftRight && isSignedInteger(dtype)) {
    return {kScalarLoopOf<int64_t, shiftedRight<int64_t>>, DType::Int64, DType::Int64,
            DType::Int64};
  }
  return {kind == BinaryKind::ShiftLeft ? kScalarLoopOf<uint64_t, shiftedLeft>
                                        : kScalarLoopOf<uint64_t, shiftedRight<uint64_t>>,
          DType::UInt64, DType::UInt64, DType::UInt64};
}

template <class T>
RowKernel wideKernel(BinaryKind kind) {
  return {wideLoop<T>(kind), dtypeOf<T>(), dtypeOf<T>(), dtypeOf<T>()};
}

LightOp lightOpOf(BinaryKind kind) {
  switch (kind) {
    case BinaryKind::Add:
      return LightOp::Add;
    case BinaryKind::Sub:
      return LightOp::Sub;
    case BinaryKind::Mul:
      return LightOp::Mul;
    case BinaryKind::Max:
      return LightOp::Max;
    case BinaryKind::Min:
      return LightOp::Min;
    default:
      return isDivision(kind) ? LightOp::Div : LightOp::None;
  }
}

}  // namespace

RowKernel integerPowerKernel(DType base, DType exponent) {
  return base == DType::Float64 ? integerPowerKernelOf<double>(exponent)
                                : integerPowerKernelOf<float>(exponent);
}

RowKernel arithmeticKernel(BinaryKind kind, DType dtype) {
  if (isBitwise(kind)) return bitwiseKernel(kind, dtype);
  if (kind == BinaryKind::Atan2) {
    return {kScalarLoopOf<double, ::atan2>, DType::Float64, DType::Float64, DType::Float64};
  }
  if (dtype == DType::Bool) {
    const bool either = kind == BinaryKind::Add || kind == BinaryKind::Max;
    return predicateKernel(either ? BinaryKind::Or : BinaryKind::And, dtype, dtype);
  }
  const DType working = workingDType(dtype);
  const RowKernel::Loop loop =
      visitWorkingDType(working, [&]<class T>() { return lanewiseLoop<T>(kind); });
  if (working == DType::Float32) {
    return {loop != nullptr ? loop : wideLoop<float>(kind), working, working, working,
            lightOpOf(kind)};
  }
  if (loop != nullptr) return {loop, working, working, working};
  if (working == DType::Float64) return wideKernel<double>(kind);
  return isSignedInteger(working) ? wideKernel<int64_t>(kind) : wideKernel<uint64_t>(kind);
}

}  // namespace stridewise::kernels
