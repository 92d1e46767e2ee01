#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include "base/float16.h"

namespace stridewise {

enum class DType : uint8_t {
  Bool,
  Int8,
  Int16,
  Int32,
  Int64,
  UInt8,
  UInt16,
  UInt32,
  UInt64,
  Float16,
  Float32,
  Float64,
};

inline constexpr size_t kDTypeCount = 12;

/// A bool element. It is a byte and not a C++ `bool`, because users can write any value into one
/// through `view()`: non-zero is true. Kernels write only 0 and 1.
enum class Bool8 : uint8_t { False, True };

/// From the narrowest to the widest, as promotion ranks them.
enum class DTypeKind : uint8_t { Bool, Unsigned, Signed, Float };

struct DTypeTraits {
  DTypeKind kind;
  uint8_t bytes;
  const char* name;
};

/// One row for each `DType`. Nothing else gives a meaning to the order of that enum.
inline constexpr std::array<DTypeTraits, kDTypeCount> kDTypeTraits{{
    {DTypeKind::Bool, 1, "bool"},
    {DTypeKind::Signed, 1, "int8"},
    {DTypeKind::Signed, 2, "int16"},
    {DTypeKind::Signed, 4, "int32"},
    {DTypeKind::Signed, 8, "int64"},
    {DTypeKind::Unsigned, 1, "uint8"},
    {DTypeKind::Unsigned, 2, "uint16"},
    {DTypeKind::Unsigned, 4, "uint32"},
    {DTypeKind::Unsigned, 8, "uint64"},
    {DTypeKind::Float, 2, "float16"},
    {DTypeKind::Float, 4, "float32"},
    {DTypeKind::Float, 8, "float64"},
}};

constexpr const DTypeTraits& traitsOf(DType dtype) {
  return kDTypeTraits[static_cast<size_t>(dtype)];
}

/// The dtype of that kind and size, which must exist.
constexpr DType dtypeWith(DTypeKind kind, size_t bytes) {
  size_t i = 0;
  while (kDTypeTraits[i].kind != kind || kDTypeTraits[i].bytes != bytes) ++i;
  return static_cast<DType>(i);
}

constexpr size_t itemSize(DType dtype) { return traitsOf(dtype).bytes; }
constexpr bool isFloat(DType dtype) { return traitsOf(dtype).kind == DTypeKind::Float; }
constexpr bool isSignedInteger(DType dtype) { return traitsOf(dtype).kind == DTypeKind::Signed; }
constexpr bool isUnsignedInteger(DType dtype) {
  return traitsOf(dtype).kind == DTypeKind::Unsigned;
}
constexpr bool isInteger(DType dtype) { return isSignedInteger(dtype) || isUnsignedInteger(dtype); }

/// The dtype of a result that combines the two: NumPy's, except that an integer with a float gives
/// that float.
DType promote(DType a, DType b);

/// The dtype of a mean, a quotient or a square root: floats stay, the rest become float32.
constexpr DType floatFor(DType dtype) { return isFloat(dtype) ? dtype : DType::Float32; }

void appendText(std::string& out, DType dtype);

template <class T>
constexpr DType dtypeOf() {
  if constexpr (std::is_same_v<T, Bool8>) {
    return DType::Bool;
  } else if constexpr (std::is_same_v<T, Float16>) {
    return DType::Float16;
  } else if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? DType::Float32 : DType::Float64;
  } else {
    static_assert(std::is_integral_v<T> && !std::is_same_v<T, bool>);
    constexpr DType kDType =
        dtypeWith(std::is_signed_v<T> ? DTypeKind::Signed : DTypeKind::Unsigned, sizeof(T));
    return kDType;
  }
}

/// Calls `visit.template operator()<T>()` with the element type: `[&]<class T>() { ... }`.
template <class Visitor>
decltype(auto) visitDType(DType dtype, const Visitor& visit) {
  switch (dtype) {
    case DType::Bool:
      return visit.template operator()<Bool8>();
    case DType::Int8:
      return visit.template operator()<int8_t>();
    case DType::Int16:
      return visit.template operator()<int16_t>();
    case DType::Int32:
      return visit.template operator()<int32_t>();
    case DType::Int64:
      return visit.template operator()<int64_t>();
    case DType::UInt8:
      return visit.template operator()<uint8_t>();
    case DType::UInt16:
      return visit.template operator()<uint16_t>();
    case DType::UInt32:
      return visit.template operator()<uint32_t>();
    case DType::UInt64:
      return visit.template operator()<uint64_t>();
    case DType::Float16:
      return visit.template operator()<Float16>();
    case DType::Float32:
      return visit.template operator()<float>();
    case DType::Float64:
      break;
  }
  return visit.template operator()<double>();
}

/// As `visitDType`, with the unsigned integer of `bytes` bytes: for code that only moves data.
template <class Visitor>
decltype(auto) visitWidth(size_t bytes, const Visitor& visit) {
  switch (bytes) {
    case 1:
      return visit.template operator()<uint8_t>();
    case 2:
      return visit.template operator()<uint16_t>();
    case 4:
      return visit.template operator()<uint32_t>();
    default:
      return visit.template operator()<uint64_t>();
  }
}

}  // namespace stridewise
