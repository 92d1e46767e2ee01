#pragma once

#include "tensor/walk.h"

namespace stridewise::kernels {

/// Evenly spaced elements along one axis.
struct Run {
  Index size = 1;
  Index stride = 0;
};

/// Two axes of a tensor: what a kernel that works along an axis covers in one call.
struct Plane {
  std::byte* origin;
  Run outer;
  Run inner;

  Plane transposed() const { return {origin, inner, outer}; }
  /// The part that starts at `row` and `column`, and has at most those sizes.
  Plane block(Index row, Index rows, Index column, Index columns, size_t itemSize) const {
    return {advanceBytes(origin, row * outer.stride + column * inner.stride, itemSize),
            {std::min(rows, outer.size - row), outer.stride},
            {std::min(columns, inner.size - column), inner.stride}};
  }
  template <class T>
  T* row(Index i) const {
    return reinterpret_cast<T*>(advanceBytes(origin, i * outer.stride, sizeof(T)));
  }
};

/// How far `at`, in the storage of `x`, is past `x.bytes()`.
Index elementsBefore(const Tensor& x, const std::byte* at);

/// A view with one axis backwards.
Tensor reversedAlong(const Tensor& x, size_t axis);

/// Converts a plane that is not empty into rows with no gaps.
void convertPlane(DType target, std::byte* to, DType source, const Plane& from);

/// Takes the axis that a kernel should loop over: the one along which the first operand is densest,
/// or the longest if that one is too short to be worth a call.
Walk::Axis takeKernelAxis(Walk& walk, Index worthwhileSize, size_t* taken = nullptr);

/// Whether stride `a` is the better one to vectorise along. A repeat is the worst.
inline bool isDenser(Index a, Index b) { return a != 0 && (b == 0 || std::abs(a) < std::abs(b)); }

}  // namespace stridewise::kernels
