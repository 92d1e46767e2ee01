#pragma once

#include <algorithm>

#include "tensor/walk.h"

// Lets a kernel that knows only contiguous runs read any layout and dtype, a block at a time.
namespace stridewise::kernels {

/// Consecutive positions of a walk: part of a long row, or several short ones.
struct WalkBlock {
  static constexpr Index kMaxSize = 2048;

  const Walk::Pointers& plane;
  const Walk::Axis& rows;
  const Walk::Axis& columns;
  Index row;
  Index column;
  Index rowCount;
  Index columnCount;

  Index size() const { return rowCount * columnCount; }
  std::byte* at(size_t operand, size_t itemSize) const {
    return advanceBytes(plane[operand],
                        row * rows.stride[operand] + column * columns.stride[operand], itemSize);
  }
  /// Writes `origin` plus how many elements an operand has moved, at each position.
  void traceOffsets(size_t operand, Index origin, int32_t* offsets) const;
};

/// Collapses the walk and visits it in order, at most `maxSize` positions at a time.
template <class Visitor>
void forEachBlock(Walk& walk, Index maxSize, const Visitor& visit) {
  constexpr Index kShortRow = 64;
  walk.collapse();
  const Walk::Axis columns = walk.takeInner();
  const Walk::Axis rows = walk.takeInner();
  walk.forEach([&](const Walk::Pointers& plane) {
    const Index height = columns.size < kShortRow ? maxSize / columns.size : 1;
    for (WalkBlock block{plane, rows, columns, 0, 0, 0, 0}; block.row < rows.size;
         block.row += block.rowCount) {
      block.rowCount = std::min(height, rows.size - block.row);
      for (block.column = 0; block.column < columns.size; block.column += block.columnCount) {
        block.columnCount = std::min(maxSize, columns.size - block.column);
        visit(block);
      }
    }
  });
}

/// Reads one operand of a walk as contiguous elements of `dtype`.
class Stage {
 public:
  Stage(const Tensor& source, DType dtype, size_t operand)
      : from_(source.dtype()), to_(dtype), operand_(operand) {}

  /// The operand's own memory if that will do, else a copy that lasts until the next call.
  const std::byte* read(const WalkBlock& block) {
    const std::byte* const source = block.at(operand_, itemSize(from_));
    const bool isRun = block.columns.stride[operand_] == 1 &&
                       (block.rowCount == 1 || block.rows.stride[operand_] == block.columnCount);
    if (isRun && from_ == to_) return source;
    // A scalar or a repeated row is copied once.
    if (source != held_ || block.rowCount > heldRows_ || block.columnCount > heldColumns_) {
      fill(block, source);
    }
    return copy_.data();
  }

 private:
  void fill(const WalkBlock& block, const std::byte* source);

  DType from_;
  DType to_;
  size_t operand_;
  const std::byte* held_ = nullptr;
  Index heldRows_ = 0;
  Index heldColumns_ = 0;
  alignas(16) std::array<std::byte, WalkBlock::kMaxSize * sizeof(uint64_t)> copy_;
};

}  // namespace stridewise::kernels
