#include "ops/layout/pad.h"

#include "kernels/copy/convert.h"
#include "ops/layout/shared_layout.h"
#include "ops/layout/views.h"
#include "shape/axes.h"

namespace stridewise {
namespace {

struct AxisPads {
  Dim before;
  Dim after;
};

using PadsPerAxis = SmallVector<AxisPads, 4>;

PadsPerAxis padsFromPairs(const Type& list, const Dims& pads, size_t rank) {
  checkBroadcastsTo(list, {list.dtype, {static_cast<int64_t>(rank), 2}});
  const size_t columns = list.rank() > 0 && list.dims.back().is(2) ? 2 : 1;
  PadsPerAxis result;
  for (size_t axis = 0; axis < rank; ++axis) {
    const size_t first = pads.size() > columns ? axis * columns : 0;
    result.push_back({pads[first], pads[first + columns - 1]});
  }
  return result;
}

/// Nothing, if the pads or their axes are not known.
std::optional<PadsPerAxis> padsPerAxis(const Pad& op, Operands in) {
  const size_t rank = in[0].rank();
  const std::optional<Dims> pads = in[1].symbolicInts("the pads");
  const std::optional<Ints> listed = in.has(3) ? in[3].knownInts("the axes") : Ints();
  if (!pads || !listed || !in[0].ranked) return std::nullopt;
  if (op.takesPairs) {
    if (std::ranges::any_of(*pads, [](const Dim& pad) { return pad.bounds().max < 0; })) {
      fail(ErrorCode::Value, "the pads ", *pads, " cannot be negative");
    }
    return padsFromPairs(in[1], *pads, rank);
  }
  requireRank(in[1], 1, "the pads");
  const Permutation axes = normalizeDistinctAxes(*listed, rank);
  const size_t count = in.has(3) ? axes.size() : rank;
  if (pads->size() != 2 * count) {
    fail(ErrorCode::Shape, count, " axes need ", 2 * count, " pads, not ", *pads);
  }
  PadsPerAxis result(rank);
  for (size_t i = 0; i < count; ++i) {
    result[in.has(3) ? axes[i] : i] = {(*pads)[i], (*pads)[count + i]};
  }
  return result;
}

bool isFedAtRunTime(const Dim& pad) { return !pad.isKnown() && pad.bounds().min == Bounds{}.min; }

/// What is left of an axis once negative pads have cropped it; negative if they overlap.
Dim croppedSize(const Dim& size, const AxisPads& pads) {
  return size + minDim(pads.before, 0) + minDim(pads.after, 0);
}

}  // namespace

Types Pad::infer(Operands in) const {
  const Type& x = in[0];
  if (in.has(2)) requireOneElement(in[2], "the constant");
  const std::optional<PadsPerAxis> pads = padsPerAxis(*this, in);
  if (!pads) return {x.ranked ? Type::ofRank(x.dtype, x.rank()) : x};
  Type result{x.dtype, {}};
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    const AxisPads& own = (*pads)[axis];
    if (isFedAtRunTime(own.before) || isFedAtRunTime(own.after)) {
      result.dims.push_back(Dim::unknown());
      continue;
    }
    const Dim size = x.dims[axis] + own.before + own.after;
    if (size.bounds().max < 0) {
      fail(ErrorCode::Shape, "the pads ", own.before, " and ", own.after, " remove more than axis ",
           axis, " of ", x, " has");
    }
    if (mode != BorderMode::Constant && size.bounds().min > 0 &&
        croppedSize(x.dims[axis], own).bounds().max <= 0) {
      fail(ErrorCode::Shape, "axis ", axis, " of ", x,
           " has no element to repeat; only a constant can pad it");
    }
    result.dims.push_back(size);
  }
  return {result};
}

void Pad::run(Inputs in, Outputs& out) const {
  const Tensor& result = allocateInSharedLayout(in, 1, out);
  std::array<Operand, 4> operands;
  std::array<const Operand*, 4> pointers{};
  for (size_t i = 0; i < operands.size(); ++i) {
    if (in.has(i)) pointers[i] = &(operands[i] = {in[i].type(), &in[i]});
  }
  const PadsPerAxis pads = *padsPerAxis(*this, pointers);

  Tensor source = in[0];
  Extents before;
  for (size_t axis = 0; axis < source.rank(); ++axis) {
    const int64_t first = std::clamp(pads[axis].before.value(), -kMaxElements, kMaxElements);
    const int64_t kept = std::max<int64_t>(croppedSize(source.dim(axis), pads[axis]).value(), 0);
    source = source.narrowed(axis, static_cast<Index>(std::max<int64_t>(-first, 0)),
                             static_cast<Index>(kept));
    before.push_back(static_cast<Index>(std::max<int64_t>(first, 0)));
  }
  const Tensor constant = in.has(2) ? kernels::converted(in[2].view({}, {}), result.dtype())
                                    : Tensor::zeros(result.dtype(), {});
  copyWithBorder(result, source, before, mode, constant);
}

bool Pad::isIdentity(Operands in, const Type& /*out*/) const {
  const std::optional<PadsPerAxis> pads = padsPerAxis(*this, in);
  return pads && (!in.has(2) || in[2].isStatic()) &&
         std::ranges::all_of(
             *pads, [](const AxisPads& own) { return own.before.is(0) && own.after.is(0); });
}

Types Tile::infer(Operands in) const {
  Type result = in[0];
  if (!alignsRanks || in[1].rank() > 1) requireRank(in[1], 1, "the repeats");
  const std::optional<Dims> repeats = in[1].symbolicInts("the repeats");
  if (alignsRanks && (!repeats || !result.ranked)) return {Type::unranked(result.dtype)};
  if (!repeats) return {result.ranked ? Type::ofRank(result.dtype, result.rank()) : result};
  checkRank(repeats->size());
  if (!result.ranked) result = Type::ofRank(result.dtype, repeats->size());
  if (!alignsRanks && repeats->size() != result.rank()) {
    fail(ErrorCode::Shape, "the repeats ", *repeats, " do not fit ", result);
  }
  while (result.rank() < repeats->size()) result.dims.insertAt(0, 1);
  Dim* size = result.dims.end() - repeats->size();
  for (const Dim& count : *repeats) {
    if (count.bounds().max < 0)
      fail(ErrorCode::Value, "the repeats ", *repeats, " cannot be negative");
    *size = count.bounds().min < 0 ? Dim::unknown() : *size * count;
    ++size;
  }
  return {result};
}

void Tile::run(Inputs in, Outputs& out) {
  const Tensor& result = out.allocate();
  copyWithBorder(result, withUnitAxes(in[0], 0, result.rank() - in[0].rank()),
                 Extents(result.rank()), BorderMode::Wrap);
}

bool Tile::isIdentity(Operands in, const Type& out) {
  return in[0] == out && in[1].knownInts("the repeats").has_value();
}

}  // namespace stridewise
