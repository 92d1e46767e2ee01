#include "kernels/reduce/lines.h"

#include "kernels/copy/convert.h"
#include "parallel/parallel.h"

namespace stridewise::kernels {
namespace {

constexpr Index kLineBlockElements = 4096;

/// The stride along a line of a dense tensor, or 0 if its axes do not make one even run.
Index lineSpacing(const Tensor& x, AxisRange axes) {
  Index spacing = 0;
  Index expected = 0;
  for (size_t axis = axes.end; axis-- > axes.first;) {
    if (x.dim(axis) == 1) continue;
    if (spacing == 0) spacing = expected = x.stride(axis);
    if (x.stride(axis) != expected) return 0;
    expected *= x.dim(axis);
  }
  return spacing == 0 ? x.size() : spacing;
}

/// The memory order of `x`, with the axes of a line moved to one end.
Permutation orderWithLines(const Tensor& x, AxisRange axes, bool innermost) {
  Permutation order;
  for (const size_t axis : x.memoryOrder()) {
    if (!axes.contains(axis)) order.push_back(axis);
  }
  for (size_t axis = axes.first; axis < axes.end; ++axis) {
    order.insertAt(innermost ? order.size() : axis - axes.first, axis);
  }
  return order;
}

bool sharesLayout(const Tensor& a, const Tensor& b) {
  for (size_t axis = 0; axis < a.rank(); ++axis) {
    if (a.dim(axis) != 1 && a.stride(axis) != b.stride(axis)) return false;
  }
  return a.dtype() == b.dtype();
}

}  // namespace

Lines::Lines(const Tensor& out, const Tensor& x, AxisRange axes, DType dtype)
    : out_(out), source_(x), target_(out), spacing_(lineSpacing(out, axes)) {
  for (size_t axis = axes.first; axis < axes.end; ++axis) length_ *= x.dim(axis);
  lineCount_ = x.size() / length_;
  const bool suitsRows = length_ >= 8 || lineCount_ < 16;
  if (out.dtype() != dtype || (spacing_ < 16 && (spacing_ != 1 || !suitsRows))) {
    target_ = Tensor::empty(dtype, x.shape(), orderWithLines(x, axes, suitsRows));
    spacing_ = suitsRows ? 1 : lineCount_;
  }
  if (!sharesLayout(source_, target_)) {
    convertInto(target_, x);
    source_ = target_;
  }
}

Tensor Lines::arrange(const Extents& shape) const {
  return Tensor::empty(dtype(), shape, target_.memoryOrder());
}

void Lines::forEachBlock(int64_t elementCost, FunctionRef<void(const LineBlock&)> visit) const {
  const bool byRows = spacing_ == 1;
  const Index usual = std::clamp<Index>(byRows ? kLineBlockElements / length_ : spacing_, 1,
                                        LineBlock::kMaxLines / 2);
  // The last block of each run of evenly spaced lines takes what is left over.
  const Index run = byRows ? lineCount_ : spacing_;
  const Index blocksInRun = std::max<Index>(run / usual, 1);
  const int64_t cost = elementCost * usual * length_;
  parallelFor(lineCount_ / run * blocksInRun, cost, [&](Index begin, Index end, int) {
    for (Index block = begin; block < end; ++block) {
      const Index first = block % blocksInRun * usual;
      const Index lines = (block + 1) % blocksInRun == 0 ? run - first : usual;
      const Index line = block / blocksInRun * run + first;
      const Index offset = byRows ? line * length_ : (line - first) * length_ + first;
      const Run outer = byRows ? Run{lines, length_} : Run{length_, spacing_};
      const Run inner{byRows ? length_ : lines, 1};
      const auto planeOf = [&](const Tensor& x) {
        return Plane{advanceBytes(x.bytes(), offset, x.itemSize()), outer, inner};
      };
      visit({planeOf(source_), planeOf(target_), byRows, line});
    }
  });
  if (target_.storage() != out_.storage()) convertInto(out_, target_);
}

}  // namespace stridewise::kernels
