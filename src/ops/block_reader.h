#pragma once

#include "kernels/row_kernel.h"
#include "tensor/walk.h"

namespace stridewise {

/// The part of a walk that a `BlockProgram` computes at once: a run of cells along one axis. A cell
/// is one element, or, where rows are short, all of the innermost axes.
struct Block {
  /// Takes the block's axes out of a walk over `operandCount` operands, of which the first is
  /// dense.
  static Block takeFrom(Walk& walk, size_t operandCount);

  Index capacity() const { return cellsPerBlock * cellSize; }

  /// Innermost first.
  SmallVector<Walk::Axis, 2> cellAxes;
  Index cellSize = 1;
  Walk::Axis outer;
  Index cellsPerBlock = 1;
};

/// Presents each block of one operand of the walk as a `Stream`.
class BlockReader {
 public:
  BlockReader(size_t operand, size_t itemSize) : operand_(operand), itemSize_(itemSize) {}

  /// Chooses how to read, and gives the bytes of scratch that this needs.
  size_t plan(const Block& block);
  /// Takes those bytes, and gives their end.
  std::byte* claim(const Block& block, std::byte* scratch);

  /// The first `count` elements of the block that starts at cell `start`.
  kernels::Stream read(const Walk::Pointers& at, Index start, Index count) {
    const std::byte* const source = advanceBytes(at[operand_], start * outerStride_, itemSize_);
    return access_ == Access::InPlace ? kernels::Stream{source} : fetch(source, count);
  }

 private:
  enum class Access : uint8_t { InPlace, Repeat, Gather };

  kernels::Stream fetch(const std::byte* source, Index count);

  size_t operand_;
  size_t itemSize_;
  Index outerStride_ = 0;
  Access access_ = Access::InPlace;
  size_t bufferBytes_ = 0;
  std::byte* buffer_ = nullptr;
  /// For `Gather`, where each element of a block lies.
  Index* offsets_ = nullptr;
  /// What the buffer holds: a broadcast operand is often the same in the next block.
  const std::byte* heldSource_ = nullptr;
  Index heldCount_ = 0;
};

}  // namespace stridewise
