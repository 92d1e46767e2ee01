#include "parallel/walk_parts.h"

#include <algorithm>
#include <cstdlib>

#include "parallel/parallel.h"

namespace stridewise {
namespace {

constexpr Index kNeighbours = 64;

/// The fewest positions along an axis that keep an operand's neighbouring elements together.
Index grainOf(const Walk& walk, size_t axis) {
  if (axis + 1 == walk.rank()) return kNeighbours;
  // An inner axis that shrank to 1 could be collapsed away, leaving gaps between rows.
  Index grain = axis == 0 ? 1 : 2;
  for (const Index stride : walk.axis(axis).stride) {
    if (stride != 0) grain = std::max(grain, kNeighbours / std::abs(stride));
  }
  return grain;
}

}  // namespace

void forEachPart(Walk& walk, int64_t positionCost, FunctionRef<void(Walk& part)> visit) {
  const int64_t cost = positionCost * walk.size();
  size_t axis = 0;
  Index count = 0;
  if (isWorthSharing(cost) && walk.rank() <= Walk::kInlineRank) {
    // An outer axis is best, if it is long enough to share evenly.
    for (size_t i = 0; i < walk.rank() && count < Index{4} * threadCount(); ++i) {
      const Index grains = walk.axis(i).size / grainOf(walk, i);
      if (grains > count) axis = i;
      count = std::max(count, grains);
    }
  }
  if (count < 2) return visit(walk);
  const Index grain = grainOf(walk, axis);
  parallelFor(count, cost / count, [&](Index begin, Index end, int) {
    Walk part = walk;
    part.narrow(axis, begin * grain, end == count ? walk.axis(axis).size : end * grain);
    visit(part);
  });
}

}  // namespace stridewise
