#pragma once

#include <cstdint>

#include "base/function_ref.h"
#include "base/index.h"

namespace stridewise::kernels {

/// A part of a product's result.
struct ProductBlock {
  Index row;
  Index rowCount;
  Index column;
  Index columnEnd;
};

struct ProductShape {
  Index rows;
  Index columns;
  int64_t depth;
  /// No block has more rows. A multiple of 4.
  Index blockRows;
  /// Blocks start at multiples of this many columns.
  Index panelWidth;
};

/// Covers a result with blocks, as tasks of a `parallelFor`: by rows where there are many, and by
/// panels where there are few.
void forEachProductBlock(const ProductShape& shape,
                         FunctionRef<void(const ProductBlock&, int thread)> visit);

}  // namespace stridewise::kernels
