#pragma once

#include "graph/optimize/rewriter.h"

namespace stridewise {

/// `softmax(q × k × scale + mask) × v` becomes one Attention. The mask and the scale are optional,
/// and the scale may be applied to `q` and `k` instead.
void fuseAttention(Rewriter& rewriter, const Node& node);

}  // namespace stridewise
