#pragma once

#include "base/function_ref.h"
#include "kernels/copy/plane.h"

namespace stridewise::kernels {

/// The neighbouring axes from `first` up to `end`, which together make one line.
struct AxisRange {
  size_t first;
  size_t end;

  bool contains(size_t axis) const { return first <= axis && axis < end; }
};

/// A few whole lines, as the rows or as the columns of two planes that may be the same. The inner
/// stride is 1, and there are at least four columns if those are the lines.
struct LineBlock {
  static constexpr Index kMaxLines = 1024;

  Plane from;
  Plane to;
  bool byRows;
  /// Lines count in the memory order of `Lines::arrange`.
  Index firstLine;

  Index lineCount() const { return byRows ? to.outer.size : to.inner.size; }
  Index length() const { return byRows ? to.inner.size : to.outer.size; }
};

/// The loop around a kernel that maps each line of `x` to that line of `out`, such as a softmax.
/// It works in `out` itself where that has the right dtype and a layout that suits vectors.
class Lines {
 public:
  /// `out` is dense and not empty, and may be `x`.
  Lines(const Tensor& out, const Tensor& x, AxisRange axes, DType dtype);

  DType dtype() const { return target_.dtype(); }
  /// An uninitialised tensor of `dtype()`, whose axes lie in the order of the blocks' elements.
  Tensor arrange(const Extents& shape) const;
  /// How many elements come before `at`, which is in the `to` of a block.
  Index positionOf(const std::byte* at) const { return elementsBefore(target_, at); }

  /// Calls `visit` with blocks that fit the cache where they can, as tasks of a `parallelFor`, and
  /// then completes `out`.
  void forEachBlock(int64_t elementCost, FunctionRef<void(const LineBlock&)> visit) const;

 private:
  const Tensor& out_;
  Tensor source_;
  Tensor target_;
  Index length_ = 1;
  Index lineCount_;
  /// Between the elements of a line.
  Index spacing_;
};

}  // namespace stridewise::kernels
