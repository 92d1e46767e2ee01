#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "base/dtype.h"
#include "base/element.h"
#include "shape/extents.h"
#include "shape/type.h"
#include "tensor/storage.h"

namespace stridewise {

/// A strided view of shared storage. Copying one copies the view, not the elements, and constness
/// does not reach them. Strides count elements and may be zero or negative.
///
/// The methods that make views check nothing: operators validate first, in `infer`.
class Tensor {
 public:
  /// No tensor at all, such as an omitted input.
  Tensor();
  // Defined out of line: their inlined copies at every call and unwinding path weigh on the
  // download.
  Tensor(const Tensor& other);
  Tensor(Tensor&& other) noexcept;
  Tensor& operator=(const Tensor& other);
  Tensor& operator=(Tensor&& other) noexcept;
  ~Tensor();

  /// Row-major and uninitialised. Throws past the limits on rank, elements and memory.
  static Tensor empty(DType dtype, const Extents& shape);
  /// Dense and uninitialised, with the axes laid out as in `order`, outermost first.
  static Tensor empty(DType dtype, const Extents& shape, const Permutation& order);
  static Tensor zeros(DType dtype, const Extents& shape);

  /// Row-major. Throws unless there is one value for each element.
  template <class T>
  static Tensor of(const Extents& shape, const std::vector<T>& values) {
    return copyOfBytes(dtypeOf<T>(), shape, values.data(), values.size() * sizeof(T));
  }
  template <class T>
  static Tensor scalar(T value) {
    return copyOfBytes(dtypeOf<T>(), {}, &value, sizeof(T));
  }
  /// An int64 vector.
  static Tensor ofInts(const Ints& values);
  static Tensor copyOfBytes(DType dtype, const Extents& shape, const void* bytes, size_t count);

  explicit operator bool() const { return static_cast<bool>(storage_); }

  DType dtype() const { return dtype_; }
  size_t itemSize() const { return stridewise::itemSize(dtype_); }
  size_t rank() const { return shape_.size(); }
  const Extents& shape() const { return shape_; }
  const Extents& strides() const { return strides_; }
  Index dim(size_t axis) const { return shape_[axis]; }
  Index stride(size_t axis) const { return strides_[axis]; }
  Index size() const { return size_; }
  Type type() const { return Type::of(dtype_, shape_); }
  const Storage& storage() const { return storage_; }

  /// The element whose coordinates are all zero.
  std::byte* bytes() const { return data_; }
  template <class T>
  T* data() const {
    return reinterpret_cast<T*>(data_);
  }

  /// The element at a row-major position, converted to `T`. For attributes and tests, not loops.
  template <class T>
  T element(Index position) const {
    const Index offset = offsetOf(position);
    return visitDType(dtype_,
                      [&]<class From>() { return convertElement<T>(data<From>()[offset]); });
  }

  /// Row-major with no gaps.
  bool isContiguous() const;
  /// Contiguous in some order of its axes.
  bool isDense() const;
  /// The axes from the largest stride to the smallest.
  Permutation memoryOrder() const;

  /// Other elements of the same storage, starting `offset` elements from `bytes()`.
  Tensor view(Extents shape, Extents strides, Index offset = 0) const;
  /// Axis `i` of the result is axis `order[i]`.
  Tensor permuted(const Permutation& order) const;
  Tensor narrowed(size_t axis, Index start, Index length) const;
  /// Aligns the last axes, and repeats with stride 0.
  Tensor broadcastTo(const Extents& shape) const;
  /// The same elements in row-major order, if strides can express that.
  std::optional<Tensor> reshapedView(const Extents& shape) const;
  /// The same bits as a dtype of the same width.
  Tensor reinterpreted(DType dtype) const;

 private:
  Index offsetOf(Index position) const;

  Storage storage_;
  std::byte* data_ = nullptr;
  Index size_ = 0;
  DType dtype_ = DType::Float32;
  Extents shape_;
  Extents strides_;
};

using Tensors = SmallVector<Tensor, 1>;

/// Moves a pointer by whole elements. Unsigned, since a wasm tensor can span more than 2 GiB.
inline std::byte* advanceBytes(const std::byte* pointer, Index elements, size_t itemSize) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<std::byte*>(reinterpret_cast<uintptr_t>(pointer) +
                                      static_cast<uintptr_t>(elements) * itemSize);
}

}  // namespace stridewise
