#include "ops/layout/squeeze.h"

#include "shape/axes.h"

namespace stridewise {
namespace {

std::optional<size_t> countOfAxes(const Operand& axes) {
  if (axes.rank() > 1) requireRank(axes, 1, "the axes");
  const std::optional<Dims> elements = axes.symbolicInts("the axes");
  return elements ? std::optional(elements->size()) : std::nullopt;
}

Type withoutUnitSizes(const Type& x) {
  Type result{x.dtype, {}, x.ranked};
  for (const Dim& size : x.dims) {
    if (size.is(1)) continue;
    if (size.bounds().contains(1)) return Type::unranked(x.dtype);
    result.dims.push_back(size);
  }
  return result;
}

}  // namespace

Types Squeeze::infer(Operands in) {
  const Type& x = in[0];
  if (!in.has(1)) return {withoutUnitSizes(x)};
  const std::optional<size_t> count = countOfAxes(in[1]);
  if (!x.ranked || !count) return {Type::unranked(x.dtype)};
  const std::optional<Ints> axes = in[1].knownInts("the axes");
  if (!axes) {
    if (*count > x.rank()) fail(ErrorCode::Shape, "cannot remove ", *count, " axes from ", x);
    return {Type::ofRank(x.dtype, x.rank() - *count)};
  }
  const Permutation removed = normalizeDistinctAxes(*axes, x.rank());
  Type result{x.dtype, {}};
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (std::ranges::find(removed, axis) == removed.end()) {
      result.dims.push_back(x.dims[axis]);
    } else if (!x.dims[axis].bounds().contains(1)) {
      fail(ErrorCode::Shape, "cannot remove axis ", axis, " of ", x, ": its size is not 1");
    }
  }
  return {result};
}

Types Unsqueeze::infer(Operands in) {
  const Type& x = in[0];
  const std::optional<size_t> count = countOfAxes(in[1]);
  if (!x.ranked || !count) return {Type::unranked(x.dtype)};
  const size_t rank = x.rank() + *count;
  const std::optional<Ints> axes = in[1].knownInts("the axes");
  if (!axes) return {Type::ofRank(x.dtype, rank)};
  const Permutation added = normalizeDistinctAxes(*axes, rank);
  Type result = x;
  for (size_t axis = 0; axis < rank; ++axis) {
    if (std::ranges::find(added, axis) != added.end()) result.dims.insertAt(axis, 1);
  }
  return {result};
}

}  // namespace stridewise
