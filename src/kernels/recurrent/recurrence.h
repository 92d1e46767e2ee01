#pragma once

#include "kernels/recurrent/cells.h"
#include "tensor/tensor.h"

namespace stridewise::kernels {

/// Spare elements at the end of each row that a cell reads or writes in whole vectors.
inline constexpr Index kCellPadding = 4;

/// All that a recurrent layer reads and writes: with contiguous rows, and float32 or float64.
struct RecurrentLayer {
  Tensor x;           ///< [steps, batch, depth], contiguous.
  Tensor weights;     ///< [directions, panels, depth, panel width]
  Tensor recurrence;  ///< [directions, panels, size, panel width]
  Tensor bias;        ///< [directions, 2 × blocks × size], contiguous or absent.
  Tensor peepholes;   ///< [directions, 3 × size], padded or absent.
  Tensor hidden;      ///< [directions, batch, size], padded.
  Tensor state;       ///< The same.
  Tensor outputs;     ///< [steps, directions, batch, size]
  Extents lengths;    ///< Of each sequence of the batch.
  /// Whether the left operand of each product is first rounded to 256 levels. Only for float32.
  bool quantizes;
};

/// Runs one direction of a layer whose outputs are not empty.
void runRecurrence(const RecurrentLayer& layer, Index direction, bool reverses, const Cell& cell);

}  // namespace stridewise::kernels
