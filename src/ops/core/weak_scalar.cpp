#include "ops/core/weak_scalar.h"

#include <cmath>
#include <limits>

#include "base/error.h"

namespace stridewise {
namespace {

template <class To>
To convertScalar(const WeakScalar& scalar) {
  if (const auto* number = std::get_if<double>(&scalar)) return convertElement<To>(*number);
  if (const auto* whole = std::get_if<int64_t>(&scalar)) return convertElement<To>(*whole);
  return convertElement<To>(*std::get_if<uint64_t>(&scalar));
}

Tensor scalarAs(DType dtype, const WeakScalar& scalar) {
  return visitDType(dtype, [&]<class T>() { return Tensor::scalar(convertScalar<T>(scalar)); });
}

bool integerDTypeHolds(DType dtype, const WeakScalar& scalar) {
  const auto value = convertScalar<double>(scalar);
  const int bits = static_cast<int>(8 * itemSize(dtype)) - (isSignedInteger(dtype) ? 1 : 0);
  const double end = std::ldexp(1.0, bits);
  if (value < 0) return isSignedInteger(dtype) && value >= -end;
  // A double cannot tell the largest 64-bit integers from the end of their range.
  if (std::holds_alternative<double>(scalar) || bits < 63) return value < end;
  return bits == 64 || convertScalar<uint64_t>(scalar) >> 63 == 0;
}

}  // namespace

Tensor PeerDType::resolve(const WeakScalar& scalar, NumberUse use) const {
  if (!dtype_) {
    constexpr std::array kAlone{DType::Float32, DType::Int64, DType::UInt64};
    return scalarAs(kAlone[scalar.index()], scalar);
  }
  if (isFloat(*dtype_)) return scalarAs(*dtype_, scalar);
  if (use == NumberUse::AsFloat) return scalarAs(DType::Float32, scalar);

  const bool compares = use == NumberUse::Compared;
  const auto value = convertScalar<double>(scalar);
  if (!std::isfinite(value) || value != std::trunc(value)) {
    if (!compares) return scalarAs(DType::Float32, scalar);
    // All fractions between two integers compare alike, and a half needs fewer bits.
    return scalarAs(itemSize(*dtype_) < 4 ? DType::Float32 : DType::Float64,
                    std::floor(value) + 0.5);
  }
  if (integerDTypeHolds(*dtype_, scalar)) return scalarAs(*dtype_, scalar);
  // A double saturates.
  if (use == (value < 0 ? NumberUse::LowerBound : NumberUse::UpperBound)) {
    return scalarAs(*dtype_, value);
  }
  if (!compares) fail(ErrorCode::Value, "the number ", value, " does not fit ", *dtype_);
  return Tensor::scalar(value * std::numeric_limits<double>::infinity());
}

}  // namespace stridewise
