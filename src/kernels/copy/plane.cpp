#include "kernels/copy/plane.h"

#include "kernels/copy/convert.h"

namespace stridewise::kernels {
namespace {

Tensor viewOfPlane(const Tensor& tensor, const Plane& plane) {
  return tensor.view({plane.outer.size, plane.inner.size}, {plane.outer.stride, plane.inner.stride},
                     elementsBefore(tensor, plane.origin));
}

}  // namespace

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

void convertPlane(const Tensor& target, const Plane& to, const Tensor& source, const Plane& from) {
  if (to.outer.size == 1 && (to.inner.stride == 1 || to.inner.size == 1)) {
    convertRow(target.dtype(), to.origin, source.dtype(), from.origin, from.inner.stride,
               to.inner.size);
  } else {
    convertInto(viewOfPlane(target, to), viewOfPlane(source, from));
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
