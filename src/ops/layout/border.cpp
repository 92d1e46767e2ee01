#include "ops/layout/border.h"

#include "kernels/copy/copy.h"
#include "kernels/copy/plane.h"

namespace stridewise {
namespace {

/// Fills one side of `line`, whose `length` positions from `start` on hold the source.
void fillBorderSide(const Tensor& line, size_t axis, Index start, Index length, bool isAfter,
                    BorderMode mode, const Tensor& constant) {
  const Index border = isAfter ? line.dim(axis) - start - length : start;
  if (border == 0) return;
  // Positions count outwards from this side's end of the source, which lies at the negative ones.
  const auto part = [&](Index from, Index count) {
    return line.narrowed(axis, isAfter ? start + length + from : start - from - count, count);
  };
  if (mode == BorderMode::Constant) return kernels::copyInto(part(0, border), constant);
  if (mode == BorderMode::Edge || length == 1)
    return kernels::copyInto(part(0, border), part(-1, 1));

  Index done = 0;
  if (mode != BorderMode::Wrap) {
    const Index skipped = mode == BorderMode::Reflect ? 1 : 0;
    done = std::min(border, length - skipped);
    kernels::copyInto(part(0, done), kernels::reversedAlong(part(-skipped - done, done), axis));
  }
  // The rest repeats what is there, in whole periods that double.
  for (int64_t period = mode == BorderMode::Wrap ? length : int64_t{2} * done; done < border;
       period *= 2) {
    const auto count = static_cast<Index>(std::min<int64_t>(period, border - done));
    kernels::copyInto(part(done, count), part(static_cast<Index>(done - period), count));
    done += count;
  }
}

}  // namespace

void copyWithBorder(const Tensor& target, const Tensor& source, const Extents& before,
                    BorderMode mode, const Tensor& constant) {
  if (target.size() == 0) return;
  if (source.size() == 0) return kernels::copyInto(target, constant);
  // The filled box grows one axis at a time, innermost first, so that later copies are long.
  Extents shape = source.shape();
  Index offset = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) offset += before[axis] * target.stride(axis);
  kernels::copyInto(target.view(shape, target.strides(), offset), source);
  const Permutation order = target.memoryOrder();
  for (size_t i = order.size(); i-- > 0;) {
    const size_t axis = order[i];
    if (shape[axis] == target.dim(axis)) continue;
    shape[axis] = target.dim(axis);
    offset -= before[axis] * target.stride(axis);
    const Tensor line = target.view(shape, target.strides(), offset);
    for (const bool isAfter : {false, true}) {
      fillBorderSide(line, axis, before[axis], source.dim(axis), isAfter, mode, constant);
    }
  }
}

}  // namespace stridewise
