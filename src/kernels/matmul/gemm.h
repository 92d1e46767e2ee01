#pragma once

#include "base/index.h"
#include "kernels/matmul/gemm_panels.h"
#include "kernels/matmul/gemm_tile.h"
#include "kernels/matmul/product_blocks.h"

// Cache-blocked matrix products. T is float, double, uint32_t or uint64_t; signed integers wrap to
// the same bits. They share large work between threads, and never allocate, so a task may call
// them.
namespace stridewise::kernels {

/// A panel of this depth (24 KiB) stays in the first-level cache while rows stream past it.
inline constexpr Index kGemmBlockDepth = 384;
/// This many rows of that depth stay in the second-level cache while panels stream past them.
inline constexpr Index kGemmBlockRows = 128;
/// A matrix with contiguous rows goes in taller blocks: making each panel again for every block
/// costs more than streaming the rows from a farther cache.
inline constexpr Index kGemmTallRows = 512;

/// out = left × right. `out.addend` may be `out.data`.
template <class T>
void multiplyPanels(const Matrix<T>& left, const Panels<T>& right, const GemmOutput<T>& out);

/// out = left × right, through whichever kernel suits the shapes and strides.
template <class T>
void multiplyMatrices(const Matrix<T>& left, const Matrix<T>& right, const GemmOutput<T>& out);

/// Computes `part` of `out` on this thread, from `block`, which is at most kGemmTallRows by
/// kGemmBlockDepth, and the rows of `right` from `begin` on. Blocks come in order along the depth:
/// the one at 0 starts the output, later ones add to it, and the one that reaches `depth` clamps
/// it.
template <class T>
void multiplyBlock(const RowBlock<T>& block, const Panels<T>& right, Index begin, Index depth,
                   const ProductBlock& part, GemmOutput<T> out);

}  // namespace stridewise::kernels
