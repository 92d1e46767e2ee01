#include "graph/optimize/passes/passes.h"

#include "graph/optimize/passes/chain_elementwise.h"
#include "graph/optimize/passes/drop_neutral.h"
#include "graph/optimize/passes/fold_conv_affine.h"
#include "graph/optimize/passes/fuse_gelu.h"
#include "graph/optimize/passes/fuse_into_product.h"
#include "graph/optimize/passes/fuse_one_hot.h"
#include "graph/optimize/passes/merge_transposes.h"
#include "graph/optimize/passes/transformer/flatten_mask.h"
#include "graph/optimize/passes/transformer/fuse_attention.h"
#include "graph/optimize/passes/transformer/fuse_layer_norm.h"
#include "graph/optimize/passes/transformer/fuse_rotary.h"
#include "graph/optimize/passes/transformer/grow_caches.h"
#include "graph/optimize/rewriter.h"

namespace stridewise {

void rewriteWeights(Program& program) { Rewriter::apply(program, foldConvAffine); }

void fuse(Program& program) {
  Rewriter::apply(program, fuseLayerNorm);
  Rewriter::apply(program, fuseGelu);
  Rewriter::apply(program, fuseRotary);
  Rewriter::apply(program, flattenMask);
  Rewriter::apply(program, fuseAttention);
  Rewriter::apply(program, mergeTransposes);
  Rewriter::apply(program, dropNeutralArithmetic);
  Rewriter::apply(program, fuseOneHot);
  Rewriter::apply(program, fuseIntoProduct);
  growCaches(program);
}

void fusePlan(Program& program) { chainElementwise(program); }

}  // namespace stridewise
