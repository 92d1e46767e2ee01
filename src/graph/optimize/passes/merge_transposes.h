#pragma once

#include "graph/optimize/rewriter.h"

namespace stridewise {

/// A transpose of a transpose is one. If that moves no axis, the next rebuild drops it.
void mergeTransposes(Rewriter& rewriter, const Node& node);

}  // namespace stridewise
