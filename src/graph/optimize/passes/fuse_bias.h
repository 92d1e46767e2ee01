#pragma once

#include "graph/optimize/rewriter.h"

namespace stridewise {

/// Moves the Add of a constant per column into the store of the packed product before it.
void fuseBias(Rewriter& rewriter, const Node& node);

}  // namespace stridewise
