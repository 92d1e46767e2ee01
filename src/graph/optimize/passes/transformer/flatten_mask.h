#pragma once

#include "graph/optimize/rewriter.h"

namespace stridewise {

/// Exports that multiply [batch × heads, ...] reshape the scores to add a mask, and then back. This
/// reshapes the mask instead, so that the attention can be fused.
void flattenMask(Rewriter& rewriter, const Node& node);

}  // namespace stridewise
