#include "base/dtype.h"

#include <algorithm>

namespace stridewise {

DType promote(DType a, DType b) {
  const auto [low, high] = std::minmax(a, b);
  if (!isSignedInteger(low) || !isUnsignedInteger(high)) return high;
  if (high == DType::UInt64) return DType::Float64;
  const DType holdsUnsigned = high == DType::UInt8    ? DType::Int16
                              : high == DType::UInt16 ? DType::Int32
                                                      : DType::Int64;
  return std::max(low, holdsUnsigned);
}

void appendText(std::string& out, DType dtype) {
  static constexpr std::array<const char*, kDTypeCount> kNames{
      "bool",   "int8",   "int16",  "int32",   "int64",   "uint8",
      "uint16", "uint32", "uint64", "float16", "float32", "float64"};
  out += kNames[static_cast<size_t>(dtype)];
}

}  // namespace stridewise
