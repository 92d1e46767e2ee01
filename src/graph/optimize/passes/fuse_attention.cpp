#include "graph/optimize/passes/fuse_attention.h"

#include <cmath>

#include "graph/optimize/passes/patterns.h"
#include "ops/attention/attention.h"
#include "ops/matmul/matmul.h"
#include "ops/norm/normalization.h"

namespace stridewise {
namespace {

bool isFloatMatrices(const Type& type) { return type.dtype == DType::Float32 && type.rank() >= 2; }

/// The `x` of `x * number`, with the number multiplied into `scale`; else the value itself.
ValueId withoutScale(const Rewriter& rewriter, ValueId id, double& scale) {
  const Product product = productOf(rewriter, id);
  if (product.factors.size() != 1 || rewriter.typeOf(product.factors[0]) != rewriter.typeOf(id)) {
    return id;
  }
  scale *= product.coefficient;
  return product.factors[0];
}

bool fuseFromScores(Rewriter& rewriter, const Node& node, ValueId scores, ValueId mask) {
  double scale = 1;
  const Node* product = rewriter.soleProducer<MatMul>(withoutScale(rewriter, scores, scale));
  if (product == nullptr) return false;
  const ValueId queries = withoutScale(rewriter, product->inputs[0], scale);
  const ValueId keys = withoutScale(rewriter, product->inputs[1], scale);
  const ValueId values = node.inputs[1];
  for (const ValueId id : {queries, keys, values}) {
    if (!isFloatMatrices(rewriter.typeOf(id))) return false;
  }
  // Other scales could overflow or vanish in one order of multiplying and not in the other.
  const bool isModerate = std::abs(scale) > 0x1p-20 && std::abs(scale) < 0x1p20;
  if (!isModerate || (mask != kNoValue && rewriter.typeOf(mask).dtype != DType::Float32)) {
    return false;
  }
  rewriter.replace(node, Attention{static_cast<float>(scale)}, {queries, keys, values, mask});
  return true;
}

}  // namespace

void fuseAttention(Rewriter& rewriter, const Node& node) {
  if (node.op.as<MatMul>() == nullptr) return;
  const Node* weights = rewriter.soleProducer<Softmax>(node.inputs[0]);
  if (weights == nullptr) return;
  const Softmax& softmax = *weights->op.as<Softmax>();
  const ValueId scores = weights->inputs[0];
  const Type& type = rewriter.typeOf(scores);
  const bool isAlongKeys = softmax.axis == -1 || softmax.axis == std::ssize(type.dims) - 1;
  if (softmax.log || !isAlongKeys || !isFloatMatrices(type)) return;

  const Node* sum = binaryProducer(rewriter, scores, BinaryKind::Add);
  if (sum == nullptr) {
    fuseFromScores(rewriter, node, scores, kNoValue);
  } else if (!fuseFromScores(rewriter, node, sum->inputs[0], sum->inputs[1])) {
    fuseFromScores(rewriter, node, sum->inputs[1], sum->inputs[0]);
  }
}

}  // namespace stridewise
