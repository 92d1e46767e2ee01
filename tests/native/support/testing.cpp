#include "support/testing.h"

#include <cmath>
#include <cstring>

namespace stridewise::testing {

Index Random::between(Index low, Index high) {
  return low + static_cast<Index>(engine_() % static_cast<uint64_t>(high - low + 1));
}

double Random::uniform(double low, double high) {
  return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
}

Extents Random::shape(size_t rank, Index minSize, Index maxSize) {
  Extents sizes(rank);
  for (Index& size : sizes) size = between(minSize, maxSize);
  return sizes;
}

Permutation Random::permutation(size_t rank) {
  Permutation order;
  for (size_t axis = 0; axis < rank; ++axis) {
    order.insertAt(static_cast<size_t>(between(0, static_cast<Index>(axis))), axis);
  }
  return order;
}

Tensor Random::tensor(DType dtype, const Extents& shape, double low, double high) {
  if (isUnsignedInteger(dtype)) low = std::max(low, 0.0);
  std::vector<double> values(static_cast<size_t>(Type::of(dtype, shape).elementCount().value()));
  for (double& value : values) {
    value = dtype == DType::Bool ? static_cast<double>(between(0, 1)) : uniform(low, high);
    if (isInteger(dtype)) value = std::round(value);
  }
  return tensorOf(dtype, shape, values);
}

Tensor Random::relayout(const Tensor& source) {
  const size_t rank = source.rank();
  Extents steps(rank);
  Extents margins(rank);
  Extents padded(rank);
  for (size_t axis = 0; axis < rank; ++axis) {
    steps[axis] = pick(std::array<Index, 8>{1, 1, 1, 1, -1, 2, -2, 3});
    margins[axis] = chance(0.25) ? 1 : 0;
    padded[axis] = source.dim(axis) * std::abs(steps[axis]) + margins[axis];
  }
  const Tensor whole = chance() ? Tensor::empty(source.dtype(), padded)
                                : Tensor::empty(source.dtype(), padded, permutation(rank));
  std::memset(whole.bytes(), 0x55, whole.storage().bytes());

  Extents strides(rank);
  Index offset = 0;
  for (size_t axis = 0; axis < rank; ++axis) {
    strides[axis] = whole.stride(axis) * steps[axis];
    offset += whole.stride(axis) * (steps[axis] < 0 ? padded[axis] - 1 : margins[axis]);
  }
  Tensor result = whole.view(source.shape(), strides, offset);
  forEachCoordinate(source.shape(), [&](const Extents& coordinate) {
    const auto address = [&](const Tensor& tensor) {
      Index position = 0;
      for (size_t axis = 0; axis < rank; ++axis) position += coordinate[axis] * tensor.stride(axis);
      return advanceBytes(tensor.bytes(), position, tensor.itemSize());
    };
    std::memcpy(address(result), address(source), source.itemSize());
  });
  return result;
}

Tensor tensorOf(DType dtype, const Extents& shape, const std::vector<double>& values) {
  return visitDType(dtype, [&]<class T>() {
    std::vector<T> elements;
    elements.reserve(values.size());
    for (const double value : values) elements.push_back(convertElement<T>(value));
    return Tensor::of(shape, elements);
  });
}

void forEachCoordinate(const Extents& shape, const std::function<void(const Extents&)>& visit) {
  if (std::ranges::find(shape, 0) != shape.end()) return;
  Extents coordinate(shape.size());
  for (bool more = true; more;) {
    visit(coordinate);
    more = false;
    for (size_t axis = shape.size(); !more && axis-- > 0;) {
      more = ++coordinate[axis] < shape[axis];
      if (!more) coordinate[axis] = 0;
    }
  }
}

Index positionOf(const Extents& shape, const Extents& coordinate) {
  Index position = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    position = position * shape[axis] + coordinate[axis];
  }
  return position;
}

std::string difference(const Tensor& actual, const Tensor& expected, double tolerance) {
  if (actual.type() != expected.type()) return text(actual.type(), " is not ", expected.type());
  for (Index i = 0; i < actual.size(); ++i) {
    const auto got = actual.element<double>(i);
    const auto wanted = expected.element<double>(i);
    const bool close = std::isfinite(wanted) &&
                       std::abs(got - wanted) <= tolerance * std::max(1.0, std::abs(wanted));
    const bool same = isFloat(actual.dtype())
                          ? close || got == wanted || (std::isnan(got) && std::isnan(wanted))
                          : actual.element<int64_t>(i) == expected.element<int64_t>(i);
    if (!same) return text("element ", i, " of ", actual.type(), " is ", got, ", not ", wanted);
  }
  return {};
}

std::string errorOf(const std::function<void()>& action) {
  constexpr std::array kCodes{"shape", "dtype", "index", "value", "memory", "model", "state"};
  try {
    action();
  } catch (const Error& error) {
    return text(kCodes[static_cast<size_t>(error.code())], ": ", error.what());
  }
  return "no error";
}

std::string inferred(const Op& op, const std::vector<Operand>& operands) {
  std::vector<const Operand*> pointers;
  pointers.reserve(operands.size());
  for (const Operand& operand : operands) pointers.push_back(&operand);
  std::string printed;
  for (const Type& type : op.infer(pointers)) printed += text(printed.empty() ? "" : "; ", type);
  return printed;
}

}  // namespace stridewise::testing
