#pragma once

#include "graph/optimize/rewriter.h"

namespace stridewise {

/// Recognises `(x - mean) / sqrt(mean((x - mean)^2) + epsilon)` over the last axis, in float32, and
/// then takes in the constant scale and bias that follow it. Likewise RMS normalisation and its
/// scale.
void fuseLayerNorm(Rewriter& rewriter, const Node& node);

}  // namespace stridewise
