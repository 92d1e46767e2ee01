#pragma once

#include "graph/optimize/rewriter.h"

namespace stridewise {

/// Makes a Gather or a Slice of widened weights read the narrow ones, and widen only what it took.
void sinkGathers(Rewriter& rewriter, const Node& node);

}  // namespace stridewise
