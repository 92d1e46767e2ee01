#include "kernels/copy/copy.h"

#include <cstdlib>

#include "kernels/copy/copy_bytes.h"
#include "kernels/copy/plane_copier.h"
#include "parallel/parallel.h"
#include "parallel/walk_parts.h"
#include "tensor/walk.h"

namespace stridewise::kernels {
namespace {

CopyAxis copyAxisOf(const Walk::Axis& axis) { return {axis.size, axis.stride[0], axis.stride[1]}; }

/// The next axis of the target, unless rows are long and another shares their cache lines.
Walk::Axis takeCopyRows(Walk& walk, CopyAxis columns, size_t width) {
  if (walk.rank() == 0) return {};
  size_t best = walk.rank() - 1;
  Index nearest = static_cast<size_t>(columns.size) >= 16 / width ? std::abs(columns.from) : 0;
  for (size_t axis = 0; axis < walk.rank(); ++axis) {
    const Index spacing = std::abs(walk.axis(axis).stride[1]);
    if (spacing != 0 && spacing < nearest) {
      best = axis;
      nearest = spacing;
    }
  }
  return walk.take(best);
}

}  // namespace

void copyInto(const Tensor& target, const Tensor& source) {
  if (target.size() == 0) return;
  const size_t width = target.itemSize();
  const int64_t cost = 2 * static_cast<int64_t>(width);
  if (source.size() == target.size() && target.isContiguous() && source.isContiguous() &&
      !isWorthSharing(cost * target.size())) {
    copyBytes(target.bytes(), source.bytes(), static_cast<size_t>(target.size()) * width);
    return;
  }
  Walk walk(target.shape(), {&target, &source});
  walk.orderBy(0);
  walk.collapse();
  forEachPart(walk, cost, [width](Walk& part) {
    const CopyAxis columns = copyAxisOf(part.takeInner());
    const PlaneCopier copyPlane(width, copyAxisOf(takeCopyRows(part, columns, width)), columns);
    part.forEach([&](const Walk::Pointers& at) { copyPlane(at[0], at[1]); });
  });
}

Tensor copyOf(const Tensor& source) {
  Tensor copy = Tensor::empty(source.dtype(), source.shape());
  copyInto(copy, source);
  return copy;
}

Tensor contiguous(const Tensor& source) { return source.isContiguous() ? source : copyOf(source); }

}  // namespace stridewise::kernels
