#pragma once

#include "kernels/recurrent/cells.h"
#include "tensor/tensor.h"

namespace stridewise::kernels {

/// Spare elements at the end of each row that a cell reads or writes in whole vectors.
inline constexpr Index kCellPadding = 4;

/// What multiplies the inputs, or the hidden states.
struct GateWeights {
  /// [directions, panels, rows, panel width], of floats or in `bytePanelLayout`.
  Tensor panels;
  /// For bytes: [directions, 1 or columns], contiguous. The left operand is then quantised too.
  Tensor scales;
  Tensor zeroPoints;
};

/// All that a recurrent layer reads and writes: with contiguous rows, and float32 or float64.
struct RecurrentLayer {
  Tensor x;  ///< [steps, batch, depth], contiguous.
  GateWeights weights;
  GateWeights recurrence;
  Tensor bias;       ///< [directions, 2 × blocks × size], contiguous or absent.
  Tensor peepholes;  ///< [directions, 3 × size], padded or absent.
  Tensor hidden;     ///< [directions, batch, size], padded.
  Tensor state;      ///< The same.
  Tensor outputs;    ///< [steps, directions, batch, size]
  Extents lengths;   ///< Of each sequence of the batch.
};

/// Runs one direction of a layer whose outputs are not empty.
void runRecurrence(const RecurrentLayer& layer, Index direction, bool reverses, const Cell& cell);

}  // namespace stridewise::kernels
