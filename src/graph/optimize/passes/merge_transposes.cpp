#include "graph/optimize/passes/merge_transposes.h"

#include "ops/layout/reshape.h"

namespace stridewise {

void mergeTransposes(Rewriter& rewriter, const Node& node) {
  const auto* second = node.op.as<Transpose>();
  const Node* first = second != nullptr ? rewriter.producer<Transpose>(node.inputs[0]) : nullptr;
  if (first == nullptr || !rewriter.typeOf(node.outputs[0]).ranked) return;
  const size_t rank = rewriter.typeOf(node.outputs[0]).rank();
  const Permutation inner = first->op.as<Transpose>()->order(rank);
  Ints merged;
  for (const size_t axis : second->order(rank)) merged.push_back(static_cast<int64_t>(inner[axis]));
  rewriter.replace(node, Transpose{merged}, {first->inputs[0]});
}

}  // namespace stridewise
