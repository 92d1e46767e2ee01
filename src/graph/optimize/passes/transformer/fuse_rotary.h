#pragma once

#include "graph/optimize/rewriter.h"

namespace stridewise {

/// Replaces `x * cos + concat(-second half of x, first half) * sin` by RotaryEmbedding.
void fuseRotary(Rewriter& rewriter, const Node& node);

}  // namespace stridewise
