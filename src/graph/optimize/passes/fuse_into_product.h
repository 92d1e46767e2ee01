#pragma once

#include "graph/optimize/rewriter.h"

namespace stridewise {

/// Moves into a packed product or convolution whichever of these steps comes next: for integers an
/// offset and a scale; then a bias, an addend and a clamp; and for integers a quantisation.
void fuseIntoProduct(Rewriter& rewriter, const Node& node);

}  // namespace stridewise
