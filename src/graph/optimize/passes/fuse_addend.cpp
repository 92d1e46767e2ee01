#include "graph/optimize/passes/fuse_addend.h"

#include "graph/optimize/passes/product_patterns.h"

namespace stridewise {

void fuseAddend(Rewriter& rewriter, const Node& node) {
  if (!isBinary(node, BinaryKind::Add) ||
      rewriter.typeOf(node.inputs[0]) != rewriter.typeOf(node.inputs[1])) {
    return;
  }
  for (const size_t side : {0, 1}) {
    if (const std::optional<OpenSum> sum = findOpenSum(rewriter, node.inputs[side])) {
      rewriter.replace(node, sum->node->op,
                       inputsWith(*sum->node, sum->biasInput + 1, node.inputs[1 - side]));
      return;
    }
  }
}

}  // namespace stridewise
