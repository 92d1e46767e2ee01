#include "graph/passes/passes.h"

#include "graph/passes/chain_elementwise.h"
#include "graph/passes/fuse_gelu.h"
#include "graph/passes/fuse_layer_norm.h"
#include "graph/passes/simplify.h"
#include "graph/rewriter.h"

namespace stridewise {

void rewriteWeights([[maybe_unused]] Program& program) {}

void fuse(Program& program) {
  Rewriter::apply(program, fuseLayerNorm);
  Rewriter::apply(program, fuseGelu);
  Rewriter::apply(program, mergeTransposes);
  Rewriter::apply(program, dropNeutralArithmetic);
}

void fusePlan(Program& program) { chainElementwise(program); }

}  // namespace stridewise
