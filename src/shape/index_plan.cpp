#include "shape/index_plan.h"

#include <algorithm>

#include "base/error.h"

namespace stridewise {
namespace {

using ItemKind = IndexItem::Kind;

/// Checks what needs no ranks, and counts the axes that integers and slices consume.
size_t checkBasicItems(const IndexItems& items, const Type& x) {
  size_t consumed = 0;
  bool hasEllipsis = false;
  for (const IndexItem& item : items) {
    if (item.kind == ItemKind::Ellipsis && std::exchange(hasEllipsis, true)) {
      fail(ErrorCode::Index, "an index into ", x, " can have only one ellipsis");
    }
    if (item.step == 0) fail(ErrorCode::Index, "the step of a slice cannot be 0");
    if (item.kind == ItemKind::Position || item.kind == ItemKind::Slice) ++consumed;
  }
  return consumed;
}

class IndexPlanner {
 public:
  explicit IndexPlanner(const Type& x) : x_(x) {}

  void fix(int64_t position) {
    const Dim& size = x_.dims[axis_];
    if (const int64_t most = size.bounds().max; position >= most || position < -most) {
      fail(ErrorCode::Index, "index ", position, " is out of range for axis ", axis_, " of size ",
           size);
    }
    plan_.fixed.push_back({axis_++, {position < 0 ? size + position : position, 1, 1}});
  }

  void slice(const IndexItem& item) {
    const Dim& size = x_.dims[axis_];
    const bool isWhole = !item.start && !item.stop && !item.step;
    if (isWhole) return keep(1);
    plan_.kept.push_back(
        {axis_++, resolveSlice(size, item.start, item.stop, item.step.value_or(1))});
  }

  void keep(size_t count) {
    for (; count > 0; --count, ++axis_) plan_.kept.push_back({axis_, {0, 1, x_.dims[axis_]}});
  }

  void addAxis() { plan_.kept.push_back({std::nullopt, {0, 1, 1}}); }

  void lookUp(const IndexArray& array) {
    plan_.arrayAxes.push_back(axis_);
    if (array.type.dtype == DType::Bool) {
      broadcastWith({coverWithMask(array)});
    } else {
      broadcastWith(array.type.dims);
      ++axis_;
    }
  }

  /// The arrays' axes go where the arrays stand, or first if other items part them. Beside an
  /// array, an integer counts as one.
  void notePlace(bool isArrayLike) {
    if (isArrayLike && !wasArrayLike_) plan_.arrayPlace = groups_++ == 0 ? plan_.kept.size() : 0;
    wasArrayLike_ = isArrayLike;
  }

  IndexPlan finish() {
    keep(x_.rank() - axis_);
    checkRank(plan_.kept.size() + plan_.arrayDims.size());
    return std::move(plan_);
  }

 private:
  /// Gives the count of true elements.
  Dim coverWithMask(const IndexArray& mask) {
    int64_t most = 1;
    for (const Dim& size : mask.type.dims) {
      const std::optional<Dim> merged = mergeDim(size, x_.dims[axis_]);
      if (!merged) {
        fail(ErrorCode::Index, "a mask of shape ", mask.type.dims, " does not match axis ", axis_,
             " of size ", x_.dims[axis_]);
      }
      most = std::min(most * std::min(merged->bounds().max, kMaxElements), kMaxElements);
      ++axis_;
    }
    return mask.trueCount ? *mask.trueCount : Dim::bounded(0, most);
  }

  void broadcastWith(const Dims& dims) {
    try {
      plan_.arrayDims = broadcastShapes({x_.dtype, plan_.arrayDims}, {x_.dtype, dims}).dims;
    } catch (const Error& error) {
      if (error.code() != ErrorCode::Shape) throw;
      fail(ErrorCode::Index, "index arrays of ", std::string_view(error.what()));
    }
  }

  const Type& x_;
  IndexPlan plan_;
  size_t axis_ = 0;
  size_t groups_ = 0;
  bool wasArrayLike_ = false;
};

}  // namespace

Dims IndexPlan::resultDims() const {
  Dims dims;
  for (size_t i = 0; i <= kept.size(); ++i) {
    if (i == arrayPlace) dims.append(arrayDims.begin(), arrayDims.end());
    if (i < kept.size()) dims.push_back(kept[i].range.length);
  }
  return dims;
}

std::optional<IndexPlan> planIndex(const IndexItems& items, const Type& x,
                                   std::span<const IndexArray> arrays) {
  size_t consumed = checkBasicItems(items, x);
  bool ranked = x.ranked;
  for (const IndexArray& array : arrays) {
    const DType dtype = array.type.dtype;
    if (isFloat(dtype)) fail(ErrorCode::DType, "an index must be integer or bool, not ", dtype);
    consumed += dtype == DType::Bool ? array.type.rank() : 1;
    ranked = ranked && array.type.ranked;
  }
  if (x.ranked && consumed > x.rank()) {
    fail(ErrorCode::Index, "too many indices: ", consumed, " for shape ", x.dims, " of rank ",
         x.rank());
  }
  if (!ranked) return std::nullopt;

  IndexPlanner planner(x);
  const IndexArray* array = arrays.data();
  for (const IndexItem& item : items) {
    planner.notePlace(item.kind == ItemKind::Array || item.kind == ItemKind::Position);
    if (item.kind == ItemKind::Position) {
      planner.fix(item.start.value_or(0));
    } else if (item.kind == ItemKind::Slice) {
      planner.slice(item);
    } else if (item.kind == ItemKind::NewAxis) {
      planner.addAxis();
    } else if (item.kind == ItemKind::Ellipsis) {
      planner.keep(x.rank() - consumed);
    } else {
      planner.lookUp(*array++);
    }
  }
  return planner.finish();
}

}  // namespace stridewise
