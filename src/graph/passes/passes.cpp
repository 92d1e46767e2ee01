#include "graph/passes/passes.h"

#include "graph/rewriter.h"

namespace stridewise {

void rewriteWeights([[maybe_unused]] Program& program) {}

void fuse([[maybe_unused]] Program& program) {}

void fusePlan([[maybe_unused]] Program& program) {}

}  // namespace stridewise
