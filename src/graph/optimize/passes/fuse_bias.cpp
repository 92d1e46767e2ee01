#include "graph/optimize/passes/fuse_bias.h"

#include "graph/optimize/passes/product_patterns.h"
#include "ops/conv/conv.h"

namespace stridewise {

void fuseBias(Rewriter& rewriter, const Node& node) {
  if (!isBinary(node, BinaryKind::Add)) return;
  for (const size_t side : {0, 1}) {
    const std::optional<OpenSum> sum = findOpenSum(rewriter, node.inputs[side]);
    const Type& type = rewriter.typeOf(node.inputs[side]);
    // A convolution's bias runs along another axis, and is folded with its weights.
    if (!sum || !type.ranked || sum->node->op.as<PackedConv>() != nullptr ||
        inputOf(*sum->node, sum->biasInput) != kNoValue) {
      continue;
    }
    const Tensor bias =
        constantAlongAxis(rewriter, node.inputs[1 - side], type.rank(), type.rank() - 1,
                          static_cast<Index>(type.dims.back().value()));
    if (!bias) continue;
    rewriter.replace(node, sum->node->op,
                     inputsWith(*sum->node, sum->biasInput, rewriter.addConstant(bias)));
    return;
  }
}

}  // namespace stridewise
