#include "kernels/copy/staging.h"

#include "kernels/copy/convert.h"
#include "kernels/copy/plane_copier.h"

namespace stridewise::kernels {

void WalkBlock::traceOffsets(size_t operand, Index origin, int32_t* offsets) const {
  const Index length = columnCount;
  const Index step = columns.stride[operand];
  for (Index line = 0; line < rowCount; ++line, offsets += length) {
    const Index first = origin + line * rows.stride[operand];
    for (Index i = 0; i < length; ++i) offsets[i] = static_cast<int32_t>(first + i * step);
  }
}

void Stage::fill(const WalkBlock& block, const std::byte* source) {
  CopyAxis rows{block.rowCount, block.columnCount, block.rows.stride[operand_]};
  CopyAxis columns{block.columnCount, 1, block.columns.stride[operand_]};
  if (rows.from == int64_t{columns.from} * columns.size) {
    columns.size *= std::exchange(rows.size, 1);
  }
  if (from_ == to_) {
    PlaneCopier(itemSize(to_), rows, columns)(copy_.data(), source);
  } else {
    for (Index row = 0; row < rows.size; ++row) {
      convertRow(to_, advanceBytes(copy_.data(), row * rows.to, itemSize(to_)), from_,
                 advanceBytes(source, row * rows.from, itemSize(from_)), columns.from,
                 columns.size);
    }
  }
  held_ = source;
  heldRows_ = block.rowCount;
  heldColumns_ = block.columnCount;
}

}  // namespace stridewise::kernels
