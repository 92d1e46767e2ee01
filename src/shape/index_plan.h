#pragma once

#include <optional>
#include <span>

#include "shape/index_items.h"
#include "shape/slice_range.h"
#include "shape/type.h"

namespace stridewise {

/// What planning needs to know of an `Array` item.
struct IndexArray {
  Type type;
  /// Of a mask, if it is known.
  std::optional<int64_t> trueCount;
};

/// NumPy's `x[...]`, as a view of x and then, if the index has arrays, a lookup in that view.
struct IndexPlan {
  /// An axis of x that an integer fixes, or that a slice keeps; or a new axis, with no source.
  struct Axis {
    std::optional<size_t> source;
    SliceRange range;
  };

  SmallVector<Axis, 4> fixed;
  /// The axes of the result, apart from those that the arrays give.
  SmallVector<Axis, 4> kept;
  /// For each array, the first axis of x that it indexes. A mask covers as many as it has.
  SmallVector<size_t, 4> arrayAxes;
  /// What the arrays broadcast to, a mask counting as the list of its true positions.
  Dims arrayDims;
  /// How many of `kept` come before `arrayDims` in the result.
  size_t arrayPlace = 0;

  Dims resultDims() const;
};

/// `arrays` has one entry for each `Array` item. Gives nothing if a rank is unknown. Throws an
/// `Index` error for what is provably wrong, apart from the elements of the arrays.
std::optional<IndexPlan> planIndex(const IndexItems& items, const Type& x,
                                   std::span<const IndexArray> arrays);

}  // namespace stridewise
