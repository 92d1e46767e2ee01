#pragma once

#include "kernels/copy/byte_shuffle.h"
#include "kernels/copy/copy_tile.h"

namespace stridewise::kernels {

/// Copies two axes. It chooses a loop and a tile size once, for any number of planes.
class PlaneCopier {
 public:
  /// Both sizes are positive, and the target's columns are no further apart than its rows.
  PlaneCopier(size_t width, CopyAxis rows, CopyAxis columns);

  void operator()(std::byte* to, const std::byte* from) const;

 private:
  /// A pixel is a row of a few elements, in a target with no gaps between rows.
  enum class Method : uint8_t {
    Elements,
    Rows,
    Fill,
    Transpose,
    SplitThree,
    MergeThree,
    PickPixels,   ///< Several pixels from one stretch of the source.
    PickColumns,  ///< The same along each row, for a small step.
    Interleave,   ///< Pixels from contiguous planes.
  };

  Method chooseMethod();
  void chooseTiles();
  bool planPicking(CopyAxis pixels, CopyAxis channels);
  bool planInterleaving();

  void copy(const CopyTile& tile) const;
  Index pick(const CopyTile& tile, CopyAxis lines, CopyAxis pixels) const;
  Index interleave(const CopyTile& tile) const;

  size_t width_;
  Index lanes_;
  CopyAxis rows_;
  CopyAxis columns_;
  Index tileRows_ = 0;
  Index tileColumns_ = 0;
  /// The pixels that a shuffle makes, and those that its whole vectors touch.
  Index group_ = 0;
  Index reach_ = 0;
  std::array<ByteShuffle, ByteShuffle::kMaxWindows> shuffles_;
  Method method_;
};

}  // namespace stridewise::kernels
