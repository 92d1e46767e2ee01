#pragma once

#include "graph/optimize/rewriter.h"

namespace stridewise {

/// Folds a batch normalisation, or a constant factor or term per channel, into the weights and bias
/// of the float32 Conv before it.
void foldConvAffine(Rewriter& rewriter, const Node& node);

}  // namespace stridewise
