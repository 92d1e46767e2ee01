#include "ops/layout/concat.h"

#include "kernels/copy/convert.h"
#include "ops/layout/shared_layout.h"
#include "ops/layout/views.h"
#include "shape/axes.h"
#include "shape/slice_range.h"

namespace stridewise {
namespace {

/// Grows `joined` by input `i`.
void appendPart(Type& joined, const Type& part, size_t i, size_t axis) {
  const auto refuse = [&](const std::string& reason) {
    fail(ErrorCode::Shape, "tensor ", i, " of shape ", part.dims,
         " does not fit those before it: ", reason);
  };
  if (part.rank() != joined.rank()) refuse(text("they have rank ", joined.rank()));
  for (size_t other = 0; other < part.rank(); ++other) {
    Dim& size = joined.dims[other];
    const std::optional<Dim> next =
        other == axis ? size + part.dims[other] : mergeDim(size, part.dims[other]);
    if (!next) refuse(text("their axis ", other, " has size ", size));
    size = *next;
  }
}

/// Lets an input that may be empty along `axis` say nothing of the other sizes. Gives the type of
/// the inputs that are surely not; if there is none, what holds whichever comes to decide.
Type joinSkippingEmpty(Operands in, size_t rank, size_t axis) {
  std::optional<Type> certain;
  std::optional<Type> possible;
  Dim uncertainLength = 0;
  for (size_t i = 0; i < in.size(); ++i) {
    const Type part = in[i].ranked ? Type(in[i]) : Type::ofRank(in[i].dtype, rank);
    if (part.rank() != rank) {
      fail(ErrorCode::Shape, "tensor ", i, " of shape ", part.dims, " must have rank ", rank);
    }
    if (part.dims[axis].bounds().min > 0) {
      if (certain) appendPart(*certain, part, i, axis);
      if (!certain) certain = part;
      continue;
    }
    uncertainLength = uncertainLength + part.dims[axis];
    // If all are empty, the first decides.
    if (!possible) possible = part;
    for (size_t other = 0; !part.dims[axis].is(0) && other < rank; ++other) {
      possible->dims[other] = eitherDim(possible->dims[other], part.dims[other]);
    }
  }
  Type joined = certain ? *certain : *possible;
  joined.dims[axis] = certain ? joined.dims[axis] + uncertainLength : uncertainLength;
  return joined;
}

std::optional<Dims> splitList(const Operand& list, int64_t length, std::string_view role) {
  requireRank(list, 1, role);
  if (!list.elementCount().bounds().contains(length)) {
    fail(ErrorCode::Shape, role, " must have ", length, " elements, not ", list.elementCount());
  }
  return list.symbolicInts(role);
}

Dims equalParts(const Dim& size, int64_t count) {
  if (size.isKnown() && size.value() % count != 0) {
    fail(ErrorCode::Shape, "an axis of size ", size, " does not split into ", count,
         " equal parts");
  }
  return Dims(static_cast<size_t>(count), floorDiv(size, count));
}

Dims partsRoundedUp(const Dim& size, int64_t count) {
  const Dim whole = ceilDiv(size, count);
  Dims parts;
  for (int64_t i = 0; i < count; ++i) parts.push_back(minDim(whole, maxDim(size - whole * i, 0)));
  return parts;
}

Dims listedParts(const Dim& size, Dims parts) {
  Dim total = 0;
  for (Dim& part : parts) {
    if (part.bounds().max < 0 || alwaysLess(size, part)) {
      fail(ErrorCode::Shape, "a part of size ", part, " does not fit an axis of size ", size);
    }
    if (part.bounds().min < 0) part = Dim::bounded(0, std::min(size.bounds().max, kMaxElements));
    total = total + part;
  }
  if (!mergeDim(total, size)) {
    fail(ErrorCode::Shape, "the sizes ", parts, " do not add up to the axis's ", size);
  }
  return parts;
}

SliceRange partBetween(const Dim& size, const Dims& positions, size_t i) {
  return resolveSlice(size, i > 0 ? std::optional(positions[i - 1]) : std::nullopt,
                      i < positions.size() ? std::optional(positions[i]) : std::nullopt, 1);
}

Dims splitSizes(const Split& op, const Dim& size, Operands in) {
  if (op.rule == Split::Rule::EqualParts) return equalParts(size, op.count);
  if (op.rule == Split::Rule::LastSmaller) return partsRoundedUp(size, op.count);
  const bool bySizes = op.rule == Split::Rule::BySizes;
  const std::optional<Dims> list = bySizes ? splitList(in[1], op.count, "the sizes")
                                           : splitList(in[1], op.count - 1, "the positions");
  if (list && bySizes) return listedParts(size, *list);
  Dims parts;
  for (size_t i = 0; i < static_cast<size_t>(op.count); ++i) {
    parts.push_back(list ? partBetween(size, *list, i).length : Dim::unknown());
  }
  return parts;
}

}  // namespace

Types Concat::infer(Operands in) const {
  if (in.size() == 0) fail(ErrorCode::Value, "needs at least one tensor");
  Type result = Type::unranked(in[0].dtype);
  size_t along = kMaxRank;
  bool hasUnranked = false;
  for (size_t i = 0; i < in.size(); ++i) {
    const Type& part = in[i];
    result.dtype = promote(result.dtype, part.dtype);
    if (!part.ranked) {
      hasUnranked = true;
    } else if (result.ranked) {
      if (!skipsEmpty) appendPart(result, part, i, along);
    } else {
      result = part.withDType(result.dtype);
      if (!stacks) along = normalizeAxis(axis, part.rank());
    }
  }
  if (!result.ranked) return {result};
  if (skipsEmpty) return {joinSkippingEmpty(in, result.rank(), along).withDType(result.dtype)};
  if (stacks) {
    result.dims.insertAt(normalizeAxis(axis, result.rank() + 1), static_cast<int64_t>(in.size()));
  } else if (hasUnranked) {
    result.dims[along] = result.dims[along] + Dim::unknown();
  }
  return {result};
}

void Concat::run(Inputs in, Outputs& out) const {
  const Tensor& result = allocateInSharedLayout(in, in.size(), out);
  const size_t along = normalizeAxis(axis, result.rank());
  Index start = 0;
  for (size_t i = 0; i < in.size(); ++i) {
    const Tensor part = withUnitAxes(in[i], along, stacks ? 1 : 0);
    if (part.size() > 0) kernels::convertInto(result.narrowed(along, start, part.dim(along)), part);
    start += part.dim(along);
  }
}

Types Split::infer(Operands in) const {
  const Type& x = in[0];
  if (count < 1) fail(ErrorCode::Value, "cannot split into ", count, " parts");
  if (count > static_cast<int64_t>(kMaxOutputs)) {
    fail(ErrorCode::Memory, count, " parts are past the limit of ", kMaxOutputs);
  }
  const size_t along = x.ranked ? normalizeAxis(axis, x.rank()) : 0;
  Types parts;
  for (const Dim& size : splitSizes(*this, x.ranked ? x.dims[along] : Dim::unknown(), in)) {
    parts.push_back(x);
    if (x.ranked) parts.back().dims[along] = size;
  }
  return parts;
}

void Split::run(Inputs in, Outputs& out) const {
  const Tensor& x = in[0];
  const size_t along = normalizeAxis(axis, x.rank());
  const Ints listed = rule == Rule::AtPositions ? intsOf(in[1]) : Ints();
  const Dims positions(listed.begin(), listed.end());
  int64_t start = 0;
  for (size_t i = 0; i < out.size(); ++i) {
    const Index length = out.shape(i)[along];
    if (rule == Rule::AtPositions) start = partBetween(x.dim(along), positions, i).start.value();
    out.set(i, x.narrowed(along, static_cast<Index>(start), length));
    start += length;
  }
}

}  // namespace stridewise
