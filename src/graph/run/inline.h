#pragma once

#include "graph/ir/program.h"
#include "graph/run/graph.h"

namespace stridewise {

/// Adds the nodes of a graph's source to `caller`, sharing its constants, and gives its outputs
/// with their types. There is a feed for each input, `kNoValue` where its default stands. Throws
/// for a feed that provably does not fit. The new nodes are checked only when `caller` is rebuilt.
ValueIds inlineGraph(Program& caller, const Graph& graph, const ValueIds& feeds);

}  // namespace stridewise
