#include "tensor/tensor.h"

#include <cstdlib>
#include <cstring>

#include "base/error.h"

namespace stridewise {
namespace {

Index checkedElementCount(DType dtype, const Extents& shape) {
  double count = 1;
  bool suspect = shape.size() > kMaxRank;
  for (const Index size : shape) {
    count *= static_cast<double>(size);
    suspect = suspect || static_cast<uint64_t>(size) > kMaxElements;
  }
  if (suspect || count > static_cast<double>(kMaxElements)) Type::of(dtype, shape).checkLimits();
  return static_cast<Index>(count);
}

}  // namespace

Tensor::Tensor() = default;
Tensor::Tensor(const Tensor& other) = default;
Tensor::Tensor(Tensor&& other) noexcept = default;
Tensor& Tensor::operator=(const Tensor& other) = default;
Tensor& Tensor::operator=(Tensor&& other) noexcept = default;
Tensor::~Tensor() = default;

Tensor Tensor::empty(DType dtype, const Extents& shape) {
  Tensor tensor;
  tensor.size_ = checkedElementCount(dtype, shape);
  tensor.dtype_ = dtype;
  tensor.shape_ = shape;
  tensor.strides_.resize(shape.size());
  // An empty tensor keeps zero strides: the product of its other axes may overflow.
  Index stride = tensor.size_ > 0 ? 1 : 0;
  for (size_t axis = shape.size(); axis-- > 0;) {
    tensor.strides_[axis] = stride;
    stride *= shape[axis];
  }
  tensor.storage_ = Storage(static_cast<uint64_t>(tensor.size_) * tensor.itemSize());
  tensor.data_ = tensor.storage_.data();
  return tensor;
}

Tensor Tensor::empty(DType dtype, const Extents& shape, const Permutation& order) {
  Tensor tensor = empty(dtype, shape);
  Index stride = tensor.size_ > 0 ? 1 : 0;
  for (size_t i = order.size(); i-- > 0;) {
    tensor.strides_[order[i]] = stride;
    stride *= shape[order[i]];
  }
  return tensor;
}

Tensor Tensor::zeros(DType dtype, const Extents& shape) {
  Tensor tensor = empty(dtype, shape);
  std::memset(tensor.data_, 0, tensor.storage_.bytes());
  return tensor;
}

Tensor Tensor::ofInts(const Ints& values) {
  return copyOfBytes(DType::Int64, {static_cast<Index>(values.size())}, values.data(),
                     values.size() * sizeof(int64_t));
}

Tensor Tensor::copyOfBytes(DType dtype, const Extents& shape, const void* bytes, size_t count) {
  const uint64_t needed =
      static_cast<uint64_t>(checkedElementCount(dtype, shape)) * stridewise::itemSize(dtype);
  if (needed != count) {
    fail(ErrorCode::Shape, Type::of(dtype, shape), " needs ", needed, " bytes, not ", count);
  }
  Tensor tensor = empty(dtype, shape);
  if (count > 0) std::memcpy(tensor.data_, bytes, count);
  return tensor;
}

bool Tensor::isContiguous() const {
  if (size_ == 0) return true;
  Index expected = 1;
  for (size_t axis = rank(); axis-- > 0;) {
    if (shape_[axis] != 1 && strides_[axis] != expected) return false;
    expected *= shape_[axis];
  }
  return true;
}

bool Tensor::isDense() const { return isContiguous() || permuted(memoryOrder()).isContiguous(); }

Permutation Tensor::memoryOrder() const {
  Permutation order;
  for (size_t axis = 0; axis < rank(); ++axis) {
    size_t place = axis;
    while (place > 0 && std::abs(strides_[order[place - 1]]) < std::abs(strides_[axis])) --place;
    order.insertAt(place, axis);
  }
  return order;
}

Tensor Tensor::view(Extents shape, Extents strides, Index offset) const {
  Tensor result;
  result.size_ = checkedElementCount(dtype_, shape);
  result.storage_ = storage_;
  result.dtype_ = dtype_;
  result.shape_ = std::move(shape);
  result.strides_ = std::move(strides);
  if (result.size_ == 0) std::ranges::fill(result.strides_, 0);
  result.data_ = result.size_ == 0 ? data_ : advanceBytes(data_, offset, itemSize());
  return result;
}

Tensor Tensor::permuted(const Permutation& order) const {
  Tensor result = *this;
  for (size_t axis = 0; axis < order.size(); ++axis) {
    result.shape_[axis] = shape_[order[axis]];
    result.strides_[axis] = strides_[order[axis]];
  }
  return result;
}

Tensor Tensor::narrowed(size_t axis, Index start, Index length) const {
  Extents shape = shape_;
  shape[axis] = length;
  return view(std::move(shape), strides_, length > 0 ? start * strides_[axis] : 0);
}

Tensor Tensor::broadcastTo(const Extents& shape) const {
  Extents strides(shape.size());
  const size_t added = shape.size() - rank();
  for (size_t axis = 0; axis < rank(); ++axis) {
    if (shape_[axis] == shape[added + axis]) strides[added + axis] = strides_[axis];
  }
  return view(shape, std::move(strides));
}

std::optional<Tensor> Tensor::reshapedView(const Extents& shape) const {
  Extents strides(shape.size());
  if (size_ == 0) return view(shape, std::move(strides));
  // From the inside out, each new axis takes its share of a run of evenly spaced elements.
  size_t source = rank();
  Index runLength = 1;
  Index runStride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    while (runLength % shape[axis] != 0) {
      if (shape_[--source] == 1) continue;
      if (runLength == 1) {
        runStride = strides_[source];
      } else if (strides_[source] != int64_t{runStride} * runLength) {
        return std::nullopt;
      }
      runLength *= shape_[source];
    }
    strides[axis] = runStride;
    runLength /= shape[axis];
    // Past the end of a run the stride is never used, and could overflow.
    runStride = static_cast<Index>(int64_t{runStride} * shape[axis]);
  }
  return view(shape, std::move(strides));
}

Tensor Tensor::reinterpreted(DType dtype) const {
  Tensor result = *this;
  result.dtype_ = dtype;
  return result;
}

Index Tensor::offsetOf(Index position) const {
  Index offset = 0;
  for (size_t axis = rank(); axis-- > 0;) {
    offset += position % shape_[axis] * strides_[axis];
    position /= shape_[axis];
  }
  return offset;
}

}  // namespace stridewise
