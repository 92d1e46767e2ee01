#pragma once

#include "base/index.h"
#include "kernels/matmul/gemm_panels.h"
#include "kernels/matmul/gemm_tile.h"
#include "tensor/buffer.h"

namespace stridewise::kernels {

/// A panel of this depth (24 KiB) stays in the first-level cache while rows stream past it.
inline constexpr Index kGemmBlockDepth = 384;
/// This many rows of that depth stay in the second-level cache while panels stream past them.
inline constexpr Index kGemmBlockRows = 128;

/// Cache-blocked matrix products, with the scratch that a series of them shares. T is float,
/// double, uint32_t or uint64_t; signed integers wrap to the same bits.
template <class T>
class Gemm {
 public:
  Gemm();

  /// out = left × right. `out.addend` may be `out.data`.
  void multiply(const Matrix<T>& left, const Panels<T>& right, const GemmOutput<T>& out);

  /// Multiplies a block of at most kGemmBlockRows by kGemmBlockDepth with the rows of `right` from
  /// `begin` on. Blocks come in order along the depth: the one at 0 starts the output, later ones
  /// add to it, and the one that reaches `depth` clamps it.
  void multiplyBlock(const RowBlock<T>& block, const Panels<T>& right, Index begin, Index depth,
                     GemmOutput<T> out);

 private:
  void multiplyEdge(const RowBlock<T>& block, const T* panel, Index width,
                    const GemmOutput<T>& out);

  Buffer<T> scratch_;
};

/// out = left × right, through whichever kernel suits the shapes and strides.
template <class T>
void multiplyMatrices(Gemm<T>& gemm, const Matrix<T>& left, const Matrix<T>& right,
                      const GemmOutput<T>& out);

}  // namespace stridewise::kernels
