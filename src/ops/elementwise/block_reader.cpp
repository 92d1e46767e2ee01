#include "ops/elementwise/block_reader.h"

#include "kernels/copy/gather_offsets.h"
#include "kernels/copy/gather_runs.h"

namespace stridewise {
namespace {

/// A few blocks of floats fit the first-level cache together.
constexpr Index kBlockElements = 1024;

// Below these lengths a call for each row costs more than gathering rows into a block: element by
// element, or, if each operand's row is contiguous or one value, vector by vector.
constexpr Index kShortRowElements = 32;
constexpr Index kShortPlainRowElements = 200;

}  // namespace

Block::Block(Walk& walk, size_t operandCount, bool keepsIntermediates) {
  walk.orderBy(0);
  walk.collapse();
  cells = walk.takeInner();
  const bool hasPlainRows = std::all_of(cells.stride.begin(), cells.stride.begin() + operandCount,
                                        [](Index stride) { return stride == 0 || stride == 1; });
  const Index shortest = hasPlainRows ? kShortPlainRowElements : kShortRowElements;
  for (; walk.rank() > 0 && cellSize * cells.size < shortest; cells = walk.takeInner()) {
    cellAxes.push_back(cells);
    cellSize *= cells.size;
  }
  cellsPerBlock = kBlockElements / cellSize;
  if (cellsPerBlock > kernels::kGroup) cellsPerBlock -= cellsPerBlock % kernels::kGroup;
  const bool needsNoScratch = hasPlainRows && cellAxes.empty() && !keepsIntermediates;
  if (needsNoScratch || cellsPerBlock > cells.size) cellsPerBlock = cells.size;
}

BlockReader::BlockReader(const Block& block, size_t operand, size_t itemSize)
    : itemSize_(itemSize), cellStride_(block.cells.stride[operand]) {
  bool isContiguous = cellStride_ == block.cellSize;
  bool isOneValue = cellStride_ == 0;
  Index expected = 1;
  for (const Walk::Axis& axis : block.cellAxes) {
    isContiguous = isContiguous && axis.stride[operand] == expected;
    isOneValue = isOneValue && axis.stride[operand] == 0;
    expected *= axis.size;
  }
  if (isContiguous) return;
  if (isOneValue) {
    access_ = Access::Repeat;
    scratch_ = Storage(kernels::kMaxGroupBytes);
    buffer_ = scratch_.data();
    return;
  }

  access_ = Access::GatherItems;
  if (!block.cellAxes.empty()) {
    const Walk::Axis& row = block.cellAxes[0];
    if (row.stride[operand] == 0) access_ = Access::SpreadItems;
    if (row.stride[operand] == 1 && row.size * itemSize >= 16) access_ = Access::GatherRuns;
    if (access_ != Access::GatherItems) runLength_ = row.size;
  }
  const size_t bufferBytes = (block.capacity() + kernels::kGroup) * itemSize;
  scratch_ = Storage(bufferBytes + block.capacity() * sizeof(int32_t));
  buffer_ = scratch_.data();
  offsets_ = reinterpret_cast<int32_t*>(buffer_ + bufferBytes);
  tabulateOffsets(block, operand);
}

void BlockReader::tabulateOffsets(const Block& block, size_t operand) {
  offsets_[0] = 0;
  Index filled = 1;
  const auto extend = [&](Index size, Index stride) {
    for (Index i = filled; i < filled * size; ++i) offsets_[i] = offsets_[i - filled] + stride;
    filled *= size;
  };
  for (size_t axis = runLength_ > 1 ? 1 : 0; axis < block.cellAxes.size(); ++axis) {
    extend(block.cellAxes[axis].size, block.cellAxes[axis].stride[operand]);
  }
  extend(block.cellsPerBlock, cellStride_);
}

void BlockReader::fetch(const std::byte* source, Index count) {
  heldSource_ = source;
  heldCount_ = count;
  if (access_ == Access::Repeat) {
    kernels::repeated(buffer_, source, itemSize_);
  } else if (access_ == Access::GatherItems) {
    kernels::gatherOffsets(buffer_, source, offsets_, count, itemSize_);
  } else {
    (access_ == Access::GatherRuns ? kernels::gatherRuns : kernels::spreadItems)(
        buffer_, source, offsets_, count / runLength_, itemSize_, runLength_ * itemSize_);
  }
}

}  // namespace stridewise
