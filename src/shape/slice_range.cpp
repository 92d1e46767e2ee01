#include "shape/slice_range.h"

#include <algorithm>

namespace stridewise {
namespace {

/// Beyond either end of every axis, and small enough to compute with.
constexpr int64_t kPastAnyAxis = kMaxElements + 1;

bool hasKnownSign(const Dim& bound) { return bound.bounds().min >= 0 || bound.bounds().max < 0; }

/// The bound as a forward slice sees it. Position `i` is position `-1 - i` of the reversed axis.
Dim forwardBound(const Dim& bound, bool backward) {
  const Dim near = bound.isKnown() ? std::clamp(bound.value(), -kPastAnyAxis, kPastAnyAxis) : bound;
  return backward ? -1 - near : near;
}

}  // namespace

SliceRange resolveSlice(const Dim& size, const std::optional<Dim>& start,
                        const std::optional<Dim>& stop, int64_t step, EarlyStart earlyStart) {
  step = std::clamp(step, -kMaxElements, kMaxElements);
  const bool backward = step < 0;
  const int64_t distance = backward ? -step : step;
  if ((start && !hasKnownSign(*start)) || (stop && !hasKnownSign(*stop))) {
    const int64_t longest = std::min(size.bounds().max, kMaxElements);
    return {0, step, Dim::bounded(0, ceilDiv(Dim(longest), distance).value())};
  }
  const Dim from = start ? forwardBound(*start, backward) : 0;
  const Dim to = stop ? forwardBound(*stop, backward) : kPastAnyAxis;

  // Each bound is clamped on one side only, which keeps symbolic lengths short.
  const bool fromEnd = from.bounds().max < 0;
  Dim first = from;
  if (fromEnd) {
    first = from.bounds().max <= -kMaxElements ? 0 : maxDim(size + from, 0);
  } else if (backward && earlyStart == EarlyStart::GivesFirst) {
    first = minDim(from, maxDim(size - 1, 0));
  }
  Dim span;
  if (to.bounds().max < 0) {
    span = maxDim(size + to - first, 0);
  } else if (to.bounds().min < kMaxElements) {
    span = minDim(to, size) - first;
    if (!first.is(0)) span = maxDim(span, 0);
  } else if (first.is(0)) {
    span = size;
  } else {
    span = fromEnd ? minDim(0 - from, size) : maxDim(size - first, 0);
  }
  return {backward ? size - 1 - first : first, step, ceilDiv(span, distance)};
}

}  // namespace stridewise
