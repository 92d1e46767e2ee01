#pragma once

#include "graph/optimize/rewriter.h"

namespace stridewise {

/// Lays out the constant weights of a Conv, MatMul, Gemm or MatMulInteger as its kernel reads them.
void packWeights(Rewriter& rewriter, const Node& node);

}  // namespace stridewise
