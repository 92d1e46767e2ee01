#include "base/dtype.h"

#include <utility>

namespace stridewise {

DType promote(DType a, DType b) {
  if (a == b) return a;
  const auto rankOf = [](DType dtype) { return std::pair(traitsOf(dtype).kind, itemSize(dtype)); };
  if (rankOf(a) > rankOf(b)) std::swap(a, b);
  if (!isUnsignedInteger(a) || !isSignedInteger(b) || itemSize(b) > itemSize(a)) return b;
  return a == DType::UInt64 ? DType::Float64 : dtypeWith(DTypeKind::Signed, 2 * itemSize(a));
}

void appendText(std::string& out, DType dtype) { out += traitsOf(dtype).name; }

}  // namespace stridewise
