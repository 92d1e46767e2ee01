#include "kernels/matmul/product_blocks.h"

#include <algorithm>

#include "parallel/parallel.h"

namespace stridewise::kernels {
namespace {

/// With fewer rows, a product waits for the right operand to come from memory.
constexpr Index kRowsPerLoad = 4;

}  // namespace

void forEachProductBlock(const ProductShape& shape,
                         FunctionRef<void(const ProductBlock&, int thread)> visit) {
  if (shape.rows == 0) return;
  const Index panels = ceilDiv(shape.columns, shape.panelWidth);
  const int64_t rowCost = (shape.depth + 8) * std::min(shape.panelWidth, shape.columns);
  Index blocks = ceilDiv(shape.rows, shape.blockRows);
  if (isWorthSharing(rowCost * panels * shape.rows)) {
    // Few panels need short blocks, for every thread to have several.
    blocks = std::max(blocks, std::min<Index>(shape.rows / 16, 8 * threadCount() / panels));
  }
  const Index blockRows = ceilDiv<Index>(ceilDiv(shape.rows, blocks), 4) * 4;
  const int64_t cost = rowCost * std::max(kRowsPerLoad, std::min(blockRows, shape.rows));
  parallelFor(ceilDiv(shape.rows, blockRows) * panels, cost, [&](Index at, Index end, int thread) {
    while (at < end) {
      const Index row = at / panels * blockRows;
      const Index panel = at % panels;
      const Index count = std::min(panels - panel, end - at);
      const Index last = panel + count;
      visit({row, std::min(blockRows, shape.rows - row), panel * shape.panelWidth,
             last == panels ? shape.columns : last * shape.panelWidth},
            thread);
      at += count;
    }
  });
}

}  // namespace stridewise::kernels
