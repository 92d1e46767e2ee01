#include "kernels/copy/plane.h"

#include "kernels/copy/convert.h"
#include "kernels/copy/plane_copier.h"

namespace stridewise::kernels {

Index elementsBefore(const Tensor& x, const std::byte* at) {
  // Counted from the start of the storage, since the distance in bytes may not fit an `Index`.
  const auto position = [&](const std::byte* pointer) {
    const auto start = reinterpret_cast<uintptr_t>(x.storage().data());
    return static_cast<Index>((reinterpret_cast<uintptr_t>(pointer) - start) / x.itemSize());
  };
  return position(at) - position(x.bytes());
}

Tensor reversedAlong(const Tensor& x, size_t axis) {
  Extents strides = x.strides();
  strides[axis] = -strides[axis];
  return x.view(x.shape(), strides, (x.dim(axis) - 1) * x.stride(axis));
}

void convertPlane(DType target, std::byte* to, DType source, const Plane& from) {
  const size_t width = itemSize(target);
  Run rows = from.outer;
  Run columns = from.inner;
  if (columns.size == 1 || rows.stride == int64_t{columns.stride} * columns.size) {
    columns = {rows.size * columns.size, columns.size == 1 ? rows.stride : columns.stride};
    rows = {};
  }
  if (target == source && rows.size > 1) {
    PlaneCopier(width, {rows.size, columns.size, rows.stride}, {columns.size, 1, columns.stride})(
        to, from.origin);
    return;
  }
  for (Index row = 0; row < rows.size; ++row) {
    convertRow(target, advanceBytes(to, row * columns.size, width), source,
               advanceBytes(from.origin, row * rows.stride, itemSize(source)), columns.stride,
               columns.size);
  }
}

Walk::Axis takeKernelAxis(Walk& walk, Index worthwhileSize, size_t* taken) {
  if (walk.rank() == 0) return {};
  size_t densest = 0;
  size_t longest = 0;
  for (size_t i = 1; i < walk.rank(); ++i) {
    if (isDenser(walk.axis(i).stride[0], walk.axis(densest).stride[0])) densest = i;
    if (walk.axis(i).size >= walk.axis(longest).size) longest = i;
  }
  const size_t chosen = walk.axis(densest).size >= worthwhileSize ? densest : longest;
  if (taken != nullptr) *taken = chosen;
  return walk.take(chosen);
}

}  // namespace stridewise::kernels
