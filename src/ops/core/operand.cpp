#include "ops/core/operand.h"

#include <limits>

namespace stridewise {

void failForMissingInput(size_t i) { fail(ErrorCode::Value, "input ", i, " is missing"); }

std::optional<Dims> Operand::symbolicInts(std::string_view role) const {
  requireInteger(*this, role);
  if (contents != nullptr) return *contents;
  if (!isStatic()) return std::nullopt;
  const int64_t count = elementCount().value();
  // The longest such list gives a size to each output of a split.
  if (count > static_cast<int64_t>(kMaxOutputs)) {
    fail(ErrorCode::Memory, role, " has ", count, " elements, past the limit of ", kMaxOutputs);
  }
  if (value != nullptr) {
    const Ints ints = intsOf(*value);
    return Dims(ints.begin(), ints.end());
  }
  Dims symbols;
  for (int64_t i = 0; i < count; ++i) symbols.push_back(Dim::bounded(Bounds{}.min, Bounds{}.max));
  return symbols;
}

std::optional<Ints> Operand::knownInts(std::string_view role) const {
  const std::optional<Dims> elements = symbolicInts(role);
  if (!elements) return std::nullopt;
  Ints ints;
  for (const Dim& element : *elements) {
    if (!element.isKnown()) return std::nullopt;
    ints.push_back(element.value());
  }
  return ints;
}

Ints intsOf(const Tensor& tensor) {
  Ints ints;
  for (Index i = 0; i < tensor.size(); ++i) {
    const auto value = tensor.element<int64_t>(i);
    const bool wrapped = value < 0 && tensor.dtype() == DType::UInt64;
    ints.push_back(wrapped ? std::numeric_limits<int64_t>::max() : value);
  }
  return ints;
}

void requireDType(const Type& type, DType dtype, std::string_view role) {
  if (type.dtype != dtype) fail(ErrorCode::DType, role, " must be ", dtype, ", not ", type.dtype);
}

void requireInteger(const Type& type, std::string_view role) {
  if (!isInteger(type.dtype)) {
    fail(ErrorCode::DType, role, " must have an integer dtype, not ", type.dtype);
  }
}

void requireFloat(const Type& type, std::string_view role) {
  if (!isFloat(type.dtype))
    fail(ErrorCode::DType, role, " must have a float dtype, not ", type.dtype);
}

void requireRank(const Type& type, size_t rank, std::string_view role) {
  if (type.ranked && type.rank() != rank) {
    fail(ErrorCode::Shape, role, " must have rank ", rank, ", but has shape ", type.dims);
  }
}

void requireOneElement(const Type& type, std::string_view role) {
  if (!type.elementCount().bounds().contains(1)) {
    fail(ErrorCode::Shape, role, " must have one element, but has shape ", type.dims);
  }
}

}  // namespace stridewise
