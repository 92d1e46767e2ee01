#include "ops/layout/views.h"

namespace stridewise {

Tensor withUnitAxes(const Tensor& x, size_t place, size_t count) {
  Extents shape = x.shape();
  Extents strides = x.strides();
  for (; count > 0; --count) {
    shape.insertAt(place, 1);
    strides.insertAt(place, 0);
  }
  return x.view(std::move(shape), std::move(strides));
}

Tensor withoutAxes(const Tensor& x, size_t first, size_t count) {
  Extents shape = x.shape();
  Extents strides = x.strides();
  for (; count > 0; --count) {
    shape.eraseAt(first);
    strides.eraseAt(first);
  }
  return x.view(std::move(shape), std::move(strides));
}

Index applyRange(const SliceRange& range, Index& size, Index& stride) {
  size = static_cast<Index>(range.length.value());
  const Index offset = size > 0 ? static_cast<Index>(range.start.value()) * stride : 0;
  if (size > 1) stride *= static_cast<Index>(range.step);
  return offset;
}

}  // namespace stridewise
