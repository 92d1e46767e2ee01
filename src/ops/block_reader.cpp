#include "ops/block_reader.h"

#include "kernels/gather_offsets.h"

namespace stridewise {
namespace {

/// A few blocks of floats fit the first-level cache together.
constexpr Index kBlockElements = 1024;

/// Below this, a call for each row costs more than gathering rows element by element.
constexpr Index kShortRowElements = 32;

/// Whether joining rows along `outer` costs nothing: each operand runs on, or is gathered only
/// once.
bool joinsFreely(const Walk& walk, const Walk::Axis& row, size_t operandCount) {
  const Walk::Axis& outer = walk.axis(walk.rank() - 1);
  for (size_t i = 0; i < operandCount; ++i) {
    const bool runsOn = row.stride[i] == 1 && outer.stride[i] == row.size;
    const bool isReused = outer.stride[i] == 0 && outer.size * row.size >= 16 * kBlockElements;
    if (!runsOn && !isReused) return false;
  }
  return true;
}

}  // namespace

Block Block::takeFrom(Walk& walk, size_t operandCount) {
  walk.orderBy(0);
  walk.collapse();
  Block block;
  block.outer = walk.takeInner();
  while (walk.rank() > 0) {
    const Index size = block.cellSize * block.outer.size;
    const bool joins =
        size < kShortRowElements || (block.cellAxes.empty() && size <= kBlockElements / 4 &&
                                     joinsFreely(walk, block.outer, operandCount));
    if (!joins) break;
    block.cellAxes.push_back(block.outer);
    block.cellSize = size;
    block.outer = walk.takeInner();
  }
  Index cells = kBlockElements / block.cellSize;
  if (cells > kernels::kGroup) cells -= cells % kernels::kGroup;
  block.cellsPerBlock = std::min(cells, block.outer.size);
  return block;
}

size_t BlockReader::plan(const Block& block) {
  outerStride_ = block.outer.stride[operand_];
  bool isContiguous = outerStride_ == block.cellSize;
  bool repeats = outerStride_ == 0;
  Index expected = 1;
  for (const Walk::Axis& axis : block.cellAxes) {
    isContiguous = isContiguous && axis.stride[operand_] == expected;
    repeats = repeats && axis.stride[operand_] == 0;
    expected *= axis.size;
  }
  if (isContiguous) return 0;
  access_ = repeats ? Access::Repeat : Access::Gather;
  if (repeats) return bufferBytes_ = kernels::kMaxGroupBytes;
  const auto padded =
      static_cast<size_t>(ceilDiv(block.capacity(), kernels::kGroup)) * kernels::kGroup;
  bufferBytes_ = padded * itemSize_;
  return bufferBytes_ + padded * sizeof(Index);
}

std::byte* BlockReader::claim(const Block& block, std::byte* scratch) {
  buffer_ = scratch;
  scratch += bufferBytes_;
  if (access_ != Access::Gather) return scratch;
  offsets_ = reinterpret_cast<Index*>(scratch);
  offsets_[0] = 0;
  Index filled = 1;
  const auto extend = [&](Index size, Index stride) {
    for (Index i = filled; i < filled * size; ++i) offsets_[i] = offsets_[i - filled] + stride;
    filled *= size;
  };
  for (const Walk::Axis& axis : block.cellAxes) extend(axis.size, axis.stride[operand_]);
  extend(block.cellsPerBlock, outerStride_);
  return scratch + bufferBytes_ / itemSize_ * sizeof(Index);
}

kernels::Stream BlockReader::fetch(const std::byte* source, Index count) {
  if (source != heldSource_ || count > heldCount_) {
    heldSource_ = source;
    heldCount_ = count;
    if (access_ == Access::Repeat) return kernels::repeated(buffer_, source, itemSize_);
    kernels::gatherOffsets(buffer_, source, offsets_, count, itemSize_);
  }
  return {buffer_, access_ == Access::Repeat};
}

}  // namespace stridewise
