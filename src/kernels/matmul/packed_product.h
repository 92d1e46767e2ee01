#pragma once

#include "kernels/matmul/packed_weights.h"

namespace stridewise::kernels {

/// out = left × right, for contiguous rows that are not empty. Many rows share each panel once it
/// is decoded; one or a few multiply the weights as they come from memory.
void multiplyPacked(const Matrix<float>& left, const PackedWeights& right,
                    const GemmOutput<float>& out);

/// Writes the first `width` columns of [rows, 16] sums to `out`, with its bias, addend and clamp.
void storePanelSums(const float* sums, Index rows, Index width, const GemmOutput<float>& out);

/// out = one contiguous row × [depth, 16] panels that lie one after another.
void multiplyRowByFloats(const float* row, Index depth, const float* panels, Index columns,
                         const GemmOutput<float>& out);

}  // namespace stridewise::kernels
