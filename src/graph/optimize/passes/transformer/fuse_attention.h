#pragma once

#include "graph/optimize/rewriter.h"

namespace stridewise {

/// `softmax(q × k × scale + mask) × v` becomes one Attention. The mask and the scale are optional,
/// and the scale may be applied to `q` and `k` instead. It also takes in a soft cap, a Where on
/// either side of the softmax, and the repeating of shared heads.
void fuseAttention(Rewriter& rewriter, const Node& node);

}  // namespace stridewise
