#include "graph/optimize/passes/transformer/flatten_mask.h"

#include "graph/optimize/passes/patterns.h"
#include "ops/layout/concat.h"
#include "ops/layout/reshape.h"
#include "ops/layout/shape_of.h"
#include "ops/matmul/matmul.h"

namespace stridewise {

void flattenMask(Rewriter& rewriter, const Node& node) {
  if (node.op.as<Reshape>() == nullptr) return;
  const Node* sum = binaryProducer(rewriter, node.inputs[0], BinaryKind::Add);
  const Node* split = sum != nullptr ? rewriter.soleProducer<Reshape>(sum->inputs[0]) : nullptr;
  const Node* product =
      split != nullptr ? rewriter.soleProducer<MatMul>(split->inputs[0]) : nullptr;
  if (product == nullptr) return;
  const ValueId queries = product->inputs[0];
  const ValueId mask = sum->inputs[1];
  const Dims& flat = rewriter.typeOf(product->outputs[0]).dims;
  const Dims& byHead = rewriter.typeOf(sum->inputs[0]).dims;
  const Dims& ofQueries = rewriter.typeOf(queries).dims;
  if (flat.size() != 3 || byHead.size() != 4 || ofQueries.size() != 3 || ofQueries[0] != flat[0] ||
      rewriter.typeOf(mask).rank() != 4 || rewriter.typeOf(node.outputs[0]).dims != flat ||
      !byHead[1].isKnown() || byHead[1].is(0) || byHead[2] != flat[1] || byHead[3] != flat[2]) {
    return;
  }

  const int64_t heads = byHead[1].value();
  const auto add = [&](Op op, ValueIds inputs) {
    return rewriter.insert(std::move(op), std::move(inputs))[0];
  };
  const auto ints = [&](const Ints& values) {
    return rewriter.addConstant(Tensor::ofInts(values));
  };
  const ValueId count = add(ShapeOf{0, 1}, {queries});
  const ValueId batch = add(Binary{BinaryKind::TruncDiv}, {count, ints({heads})});
  const ValueId repeated = add(Expand{true}, {mask, add(Concat{}, {batch, ints({heads, 1, 1})})});
  const ValueId shape = add(Concat{}, {count, add(ShapeOf{2}, {mask})});
  rewriter.replace(node, sum->op, {product->outputs[0], add(Reshape{}, {repeated, shape})});
}

}  // namespace stridewise
