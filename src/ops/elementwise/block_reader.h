#pragma once

#include "kernels/elementwise/row_kernel.h"
#include "tensor/walk.h"

namespace stridewise {

/// The part of a walk that a `BlockProgram` computes at once: a run of cells along one axis. A cell
/// is one element, or, where rows are short, all of the innermost axes.
struct Block {
  /// Takes the block's axes out of a walk whose first operand is dense. If nothing
  /// `keepsIntermediates`, a block may be a whole row however long.
  Block(Walk& walk, size_t operandCount, bool keepsIntermediates);

  /// In elements, padded to whole groups.
  size_t capacity() const {
    return static_cast<size_t>(ceilDiv(cellsPerBlock * cellSize, kernels::kGroup)) *
           kernels::kGroup;
  }

  /// Innermost first.
  SmallVector<Walk::Axis, 2> cellAxes;
  Index cellSize = 1;
  Walk::Axis cells;
  Index cellsPerBlock = 1;
};

/// Presents each block of one operand of the walk as the data of a `Stream`.
class BlockReader {
 public:
  BlockReader(const Block& block, size_t operand, size_t itemSize);

  bool repeats() const { return access_ == Access::Repeat; }

  /// Starts on the line of cells that begins `offset` elements from `at`.
  void seek(const std::byte* at, Index offset) { origin_ = advanceBytes(at, offset, itemSize_); }

  /// The `count` elements from cell `start` on.
  [[gnu::always_inline]] const std::byte* read(Index start, Index count) {
    const std::byte* const source = advanceBytes(origin_, start * cellStride_, itemSize_);
    if (access_ == Access::InPlace) return source;
    if (source != heldSource_ || count > heldCount_) fetch(source, count);
    return buffer_;
  }

 private:
  enum class Access : uint8_t { InPlace, Repeat, GatherItems, GatherRuns, SpreadItems };

  void tabulateOffsets(const Block& block, size_t operand);
  void fetch(const std::byte* source, Index count);

  Access access_ = Access::InPlace;
  size_t itemSize_;
  Index cellStride_;
  const std::byte* origin_ = nullptr;
  /// The buffer, and then the offsets.
  Storage scratch_;
  std::byte* buffer_ = nullptr;
  /// Where each run of a block lies.
  int32_t* offsets_ = nullptr;
  Index runLength_ = 1;
  /// What the buffer holds: a broadcast operand is often the same in the next block.
  const std::byte* heldSource_ = nullptr;
  Index heldCount_ = 0;
};

}  // namespace stridewise
