#include "shape/axes.h"

#include "base/error.h"
#include "shape/type.h"

namespace stridewise {

size_t normalizeAxis(int64_t axis, size_t rank) {
  checkRank(rank);
  const auto count = static_cast<int64_t>(rank);
  if (axis < -count || axis >= count) {
    fail(ErrorCode::Shape, "axis ", axis, " is out of range [", -count, ", ", count - 1,
         "] for rank ", rank);
  }
  return static_cast<size_t>(axis < 0 ? axis + count : axis);
}

AxisSet normalizeAxes(const Ints& axes, size_t rank) {
  AxisSet set;
  for (const int64_t axis : axes) set[normalizeAxis(axis, rank)] = true;
  return set;
}

Permutation normalizeDistinctAxes(const Ints& axes, size_t rank) {
  Permutation result;
  AxisSet seen;
  for (const int64_t given : axes) {
    const size_t axis = normalizeAxis(given, rank);
    if (seen[axis]) fail(ErrorCode::Shape, "axis ", axis, " is repeated in ", axes);
    seen[axis] = true;
    result.push_back(axis);
  }
  return result;
}

}  // namespace stridewise
