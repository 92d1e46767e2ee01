#pragma once

#include "graph/optimize/rewriter.h"

namespace stridewise {

/// Turns `Cast(Equal(ids, [0, 1, 2, ...])) @ weights`, which is how JAX exports an embedding, into
/// a look-up of rows.
void fuseOneHot(Rewriter& rewriter, const Node& node);

}  // namespace stridewise
