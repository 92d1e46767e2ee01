#pragma once

#include <cstddef>

#include "base/index.h"

// The loops of a strided copy, each over a block small enough for the cache.
namespace stridewise::kernels {

inline constexpr Index kCopyTileBytes = 8192;

/// One axis of a copy: its length, and the strides of target and source in elements.
struct CopyAxis {
  Index size = 1;
  Index to = 0;
  Index from = 0;
};

/// Both axes have positive sizes.
struct CopyTile {
  std::byte* to;
  const std::byte* from;
  CopyAxis rows;
  CopyAxis columns;
};

/// Any strides.
void copyElements(size_t width, const CopyTile& tile);

/// Each row is contiguous in both target and source.
void copyRows(size_t width, const CopyTile& tile);

/// Each row of the target is contiguous, at least a vector long, and repeats one element.
void fillRows(size_t width, const CopyTile& tile);

/// The target is contiguous along rows and the source along columns, each for at least a vector.
void copyTransposed(size_t width, const CopyTile& tile);

/// Splits pixels of three adjacent 4-byte channels, which are the tile's rows, into contiguous
/// planes. The pixels ascend. Gives the count that it copied, which leaves a few.
Index splitThreeChannels(const CopyTile& tile);

/// The reverse, into pixels with no gaps, which are the tile's rows.
Index mergeThreeChannels(const CopyTile& tile);

}  // namespace stridewise::kernels
