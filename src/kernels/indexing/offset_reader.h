#pragma once

#include "kernels/copy/staging.h"
#include "kernels/indexing/positions.h"

namespace stridewise::kernels {

/// Turns users' indices into checked offsets, a block at a time, so that no other loop knows their
/// dtype or layout. It serves one walk.
class OffsetReader {
 public:
  static constexpr Index kMaxCount = 512;

  /// The operands of that walk: the indices, and perhaps what they point into and one more.
  enum Operand : uint8_t { kIndices, kBase, kOther };

  OffsetReader(const Tensor& indices, IndexedAxis axis);

  /// How far each chosen element is from the block's first in the base, until the next call. Null
  /// if an index is out of range.
  const int32_t* read(const WalkBlock& block);

  /// After `read` gave null, with a stride of 1 and no base: the place of that index in the block.
  Index firstBad() const;

 private:
  const int32_t* narrowed(const WalkBlock& block);
  void traceBase(const WalkBlock& block);

  DType dtype_;
  IndexedAxis axis_;
  Stage stage_;
  /// The last indices read, which rows that share them need not read again.
  const std::byte* heldIndices_ = nullptr;
  Index heldCount_ = 0;
  const int32_t* held_ = nullptr;
  bool baseMoves_ = false;
  /// Where the walk is in the base, at each position of a block.
  std::array<int32_t, kMaxCount> drift_;
  std::array<int32_t, kMaxCount> offsets_;
};

}  // namespace stridewise::kernels
