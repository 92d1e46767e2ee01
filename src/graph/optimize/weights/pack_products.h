#pragma once

#include "graph/optimize/rewriter.h"

namespace stridewise {

/// Gives a MatMul, MatMulInteger or Conv with constant weights the form that reads them packed. One
/// whose operands were both dequantised from bytes multiplies the bytes.
void packProduct(Rewriter& rewriter, const Node& node);

/// The constant weights of a MatMul or a Conv, with the columns first; else no tensor.
Tensor filtersOfProduct(const Rewriter& rewriter, const Node& node);

}  // namespace stridewise
