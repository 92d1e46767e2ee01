#include "ops/layout/slice.h"

#include "ops/layout/views.h"
#include "shape/axes.h"

namespace stridewise {
namespace {

using SliceRanges = SmallVector<SliceRange, 4>;

Tensor slicedView(const Tensor& x, const SliceRanges& ranges) {
  Extents shape = x.shape();
  Extents strides = x.strides();
  Index offset = 0;
  for (size_t i = 0; i < x.rank(); ++i) offset += applyRange(ranges[i], shape[i], strides[i]);
  return x.view(std::move(shape), std::move(strides), offset);
}

Type slicedType(DType dtype, const SliceRanges& ranges) {
  Type result{dtype, {}};
  for (const SliceRange& range : ranges) result.dims.push_back(range.length);
  return result;
}

SliceRanges strictRanges(const StrictSlice& op, const Type& x) {
  const size_t rank = x.ranked ? x.rank() : op.lower.size();
  checkRank(rank);
  const Ints steps = op.strides.value_or(Ints(rank, 1));
  const auto refuse = [&](const std::string& reason) {
    fail(ErrorCode::Shape, "cannot slice ", x, " with lower ", op.lower, ", upper ", op.upper,
         " and strides ", steps, ": ", reason);
  };
  if (op.lower.size() != rank || op.upper.size() != rank || steps.size() != rank) {
    refuse(text("each list needs ", rank, " numbers"));
  }
  SliceRanges ranges;
  for (size_t axis = 0; axis < rank; ++axis) {
    const int64_t lower = op.lower[axis];
    const int64_t upper = op.upper[axis];
    const Dim size = x.ranked ? x.dims[axis] : Dim::unknown();
    if (lower < 0 || lower > upper || upper > size.bounds().max) {
      refuse(text("axis ", axis, " needs 0 <= lower <= upper <= ", size));
    }
    if (steps[axis] <= 0) refuse(text("axis ", axis, " needs a positive stride"));
    ranges.push_back({lower, steps[axis], ceilDiv(upper - lower, steps[axis])});
  }
  return ranges;
}

/// The lists of an ONNX Slice, each as far as it is known.
struct SliceLists {
  std::optional<Dims> starts;
  std::optional<Dims> ends;
  std::optional<Ints> axes;
  std::optional<Dims> steps;
};

SliceLists sliceListsOf(Operands in) {
  constexpr std::array<std::string_view, 5> kRoles{"", "starts", "ends", "axes", "steps"};
  Type list = Type::ofRank(DType::Int64, 1);
  for (size_t i = 1; i < kRoles.size(); ++i) {
    if (i > 2 && !in.has(i)) continue;
    requireInteger(in[i], kRoles[i]);
    requireRank(in[i], 1, kRoles[i]);
    list = mergeShapes(list, in[i]);
  }
  SliceLists lists{in[1].symbolicInts(kRoles[1]), in[2].symbolicInts(kRoles[2]), {}, {}};
  if (in.has(3)) {
    lists.axes = in[3].knownInts(kRoles[3]);
  } else if (lists.starts) {
    lists.axes.emplace();
    for (size_t i = 0; i < lists.starts->size(); ++i)
      lists.axes->push_back(static_cast<int64_t>(i));
  }
  if (in.has(4)) {
    lists.steps = in[4].symbolicInts(kRoles[4]);
  } else if (lists.axes) {
    lists.steps = Dims(lists.axes->size(), 1);
  }
  return lists;
}

/// Exporters write the largest int32 or int64 for "no end", in a backward slice too.
SliceRange onnxRange(const Dim& size, const Dim& start, const Dim& end, int64_t step) {
  const bool isOpen = end.is(INT32_MAX) || end.is(INT64_MAX);
  if (step < 0 && !end.isKnown() && end.bounds().max >= INT32_MAX) {
    return {0, step, Dim::bounded(0, std::min(size.bounds().max, kMaxElements))};
  }
  return resolveSlice(size, start, isOpen ? std::nullopt : std::optional(end), step,
                      EarlyStart::GivesFirst);
}

SliceRanges clampedRanges(const Dims& sizes, const SliceLists& lists) {
  const auto anyPart = [](const Dim& size) {
    return SliceRange{0, 1, Dim::bounded(0, std::min(size.bounds().max, kMaxElements))};
  };
  SliceRanges ranges;
  for (const Dim& size : sizes)
    ranges.push_back(lists.axes ? SliceRange{0, 1, size} : anyPart(size));
  if (!lists.axes) return ranges;
  const Permutation axes = normalizeDistinctAxes(*lists.axes, sizes.size());
  for (size_t i = 0; i < axes.size(); ++i) {
    const size_t axis = axes[i];
    if (lists.steps && (*lists.steps)[i].is(0)) {
      fail(ErrorCode::Index, "the step on axis ", axis, " cannot be 0");
    }
    const bool isKnown = lists.starts && lists.ends && lists.steps && (*lists.steps)[i].isKnown();
    ranges[axis] = isKnown ? onnxRange(sizes[axis], (*lists.starts)[i], (*lists.ends)[i],
                                       (*lists.steps)[i].value())
                           : anyPart(sizes[axis]);
  }
  return ranges;
}

}  // namespace

Types StrictSlice::infer(Operands in) const {
  return {slicedType(in[0].dtype, strictRanges(*this, in[0]))};
}

void StrictSlice::run(Inputs in, Outputs& out) const {
  out.set(0, slicedView(in[0], strictRanges(*this, in[0].type())));
}

Types Slice::infer(Operands in) {
  const SliceLists lists = sliceListsOf(in);
  if (!in[0].ranked) return {in[0]};
  return {slicedType(in[0].dtype, clampedRanges(in[0].dims, lists))};
}

void Slice::run(Inputs in, Outputs& out) {
  const Tensor& x = in[0];
  const Ints starts = intsOf(in[1]);
  const Ints ends = intsOf(in[2]);
  const Ints axes = in.has(3) ? intsOf(in[3]) : Ints();
  const Ints steps = in.has(4) ? intsOf(in[4]) : Ints(starts.size(), 1);
  SliceRanges ranges;
  for (const Index size : x.shape()) ranges.push_back({0, 1, size});
  for (size_t i = 0; i < starts.size(); ++i) {
    const size_t axis = in.has(3) ? normalizeAxis(axes[i], x.rank()) : i;
    ranges[axis] = onnxRange(x.dim(axis), starts[i], ends[i], steps[i]);
  }
  out.set(0, slicedView(x, ranges));
}

bool Slice::isIdentity(Operands in, const Type& out) {
  const SliceLists lists = sliceListsOf(in);
  return in[0] == out && lists.starts && lists.ends && lists.axes && lists.steps &&
         std::ranges::all_of(*lists.steps, [](const Dim& step) { return step.is(1); });
}

Types Flip::infer(Operands in) const {
  if (axes && in[0].ranked) normalizeDistinctAxes(*axes, in[0].rank());
  return {in[0]};
}

void Flip::run(Inputs in, Outputs& out) const {
  const Tensor& x = in[0];
  const AxisSet flipped = axes ? normalizeAxes(*axes, x.rank()) : ~AxisSet();
  SliceRanges ranges;
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    ranges.push_back(resolveSlice(x.dim(axis), {}, {}, flipped[axis] ? -1 : 1));
  }
  out.set(0, slicedView(x, ranges));
}

}  // namespace stridewise
