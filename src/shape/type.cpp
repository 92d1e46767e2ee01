#include "shape/type.h"

#include <algorithm>

#include "base/error.h"

namespace stridewise {

Type Type::ofRank(DType dtype, size_t rank) {
  checkRank(rank);
  Type type{dtype, {}};
  for (size_t axis = 0; axis < rank; ++axis) type.dims.push_back(Dim::unknown());
  return type;
}

bool Type::isStatic() const { return ranked && std::ranges::all_of(dims, &Dim::isKnown); }

Extents Type::extents() const {
  checkLimits();
  Extents shape;
  for (const Dim& dim : dims) shape.push_back(static_cast<Index>(dim.value()));
  return shape;
}

void Type::checkLimits() const {
  checkRank(rank());
  double fewest = 1;
  int64_t longest = 0;
  for (const Dim& dim : dims) {
    const Bounds bounds = dim.bounds();
    if (bounds.max < 0) fail(ErrorCode::Shape, "the shape ", dims, " has a negative size");
    fewest *= static_cast<double>(std::max<int64_t>(bounds.min, 0));
    longest = std::max(longest, bounds.min);
  }
  if (fewest > static_cast<double>(kMaxElements)) {
    fail(ErrorCode::Memory, *this, std::string_view(isStatic() ? " needs " : " needs at least "),
         fewest * static_cast<double>(itemSize(dtype)), " bytes; a tensor holds at most ",
         kMaxElements, " elements");
  }
  if (longest > kMaxElements) {
    fail(ErrorCode::Memory, *this, " has an axis of ", longest, " elements, past the limit of ",
         kMaxElements);
  }
}

void checkRank(size_t rank) {
  if (rank > kMaxRank) fail(ErrorCode::Memory, "rank ", rank, " is past the limit of ", kMaxRank);
}

Type mergeShapes(const Type& a, const Type& b) {
  if (!b.ranked) return a;
  if (!a.ranked) return b.withDType(a.dtype);
  if (a.rank() != b.rank()) {
    fail(ErrorCode::Shape, "shapes ", a.dims, " and ", b.dims, " differ in rank");
  }
  Type merged{a.dtype, {}};
  for (size_t axis = 0; axis < a.rank(); ++axis) {
    std::optional<Dim> dim = mergeDim(a.dims[axis], b.dims[axis]);
    if (!dim) {
      fail(ErrorCode::Shape, "shapes ", a.dims, " and ", b.dims, " differ on axis ", axis, ": ",
           a.dims[axis], " and ", b.dims[axis]);
    }
    merged.dims.push_back(std::move(*dim));
  }
  return merged;
}

Type broadcastShapes(const Type& a, const Type& b) {
  if (!a.ranked || !b.ranked) return Type::unranked(a.dtype);
  const Dims& shorter = a.rank() < b.rank() ? a.dims : b.dims;
  Type result{a.dtype, a.rank() < b.rank() ? b.dims : a.dims};
  size_t axis = result.rank() - shorter.size();
  for (const Dim& size : shorter) {
    std::optional<Dim> dim = broadcastDim(result.dims[axis], size);
    if (!dim) {
      fail(ErrorCode::Shape, "shapes ", a.dims, " and ", b.dims, " do not broadcast on axis ",
           axis);
    }
    result.dims[axis++] = std::move(*dim);
  }
  return result;
}

Type eitherType(const Type& a, const Type& b) {
  if (a.dtype != b.dtype || (a.sequence == Sequence::No) != (b.sequence == Sequence::No)) {
    fail(ErrorCode::DType, "a value cannot be either ", a, " or ", b);
  }
  Type type = a.sequence == Sequence::Empty ? b : a;
  type.optional = a.optional || b.optional;
  if (a.sequence == Sequence::Empty || b.sequence == Sequence::Empty) return type;
  type.ranked = a.ranked && b.ranked && a.rank() == b.rank();
  if (!type.ranked) type.dims.clear();
  for (size_t axis = 0; axis < type.rank(); ++axis) {
    type.dims[axis] = eitherDim(a.dims[axis], b.dims[axis]);
  }
  return type;
}

void checkBroadcastsTo(const Type& from, const Type& to) {
  if (!from.ranked || !to.ranked) return;
  if (from.rank() > to.rank()) {
    fail(ErrorCode::Shape, "shape ", from.dims, " has too many axes to broadcast to ", to.dims);
  }
  size_t axis = to.rank() - from.rank();
  for (const Dim& size : from.dims) {
    if (!size.bounds().contains(1) && !mergeDim(size, to.dims[axis])) {
      fail(ErrorCode::Shape, "shape ", from.dims, " does not broadcast to ", to.dims, " on axis ",
           axis);
    }
    ++axis;
  }
}

void appendText(std::string& out, const Type& type) {
  if (type.optional) out += "optional ";
  if (type.sequence != Sequence::No) out += "sequence of ";
  out += type.ranked ? text(type.dtype, type.dims) : text(type.dtype, "[...]");
}

}  // namespace stridewise
