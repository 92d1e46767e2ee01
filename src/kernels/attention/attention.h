#pragma once

#include "kernels/matmul/gemm.h"
#include "tensor/buffer.h"

namespace stridewise::kernels {

/// The operands of one head, with at least one key.
struct AttentionHead {
  Matrix<float> queries;  ///< [queries, depth]
  Matrix<float> keys;     ///< [depth, keys]
  Matrix<float> values;   ///< [keys, columns]
  Matrix<float> mask;     ///< [queries, keys] with contiguous rows, or with null data.
};

/// softmax(queries × keys × scale + mask) × values, for a series of heads of one shape. It takes a
/// block of queries at a time, so the scores stay in cache and never exist all at once.
class Attention {
 public:
  Attention(Index queries, Index keys, float scale);

  void attend(const AttentionHead& head, const GemmOutput<float>& out);

 private:
  float scale_;
  Index scoreStride_;
  Index blockRows_;
  Buffer<float> scores_;
};

}  // namespace stridewise::kernels
