#include "graph/optimize/passes/fuse_layer_norm.h"

#include "graph/optimize/passes/patterns.h"
#include "ops/norm/normalization.h"
#include "ops/reduce/reduce.h"

namespace stridewise {
namespace {

/// The `x` of a mean over the last axis that keeps the rank.
ValueId lastAxisMeanInput(const Rewriter& rewriter, ValueId id) {
  const Node* node = rewriter.soleProducer<Reduce>(id);
  if (node == nullptr || node->inputs.size() < 2) return kNoValue;
  const Reduce& reduce = *node->op.as<Reduce>();
  const std::optional<double> axis = rewriter.numberOf(node->inputs[1]);
  const auto rank = static_cast<double>(rewriter.typeOf(node->inputs[0]).rank());
  const bool matches =
      reduce.reduction == Reduction::Mean && reduce.keepDims && (axis == -1 || axis == rank - 1);
  return matches ? node->inputs[0] : kNoValue;
}

void fuseNormalization(Rewriter& rewriter, const Node& quotient) {
  const ValueId centred = quotient.inputs[0];
  const Node* difference = rewriter.producer<Binary>(centred);
  if (difference == nullptr || !isBinary(*difference, BinaryKind::Sub)) return;
  const ValueId x = difference->inputs[0];
  const Type& type = rewriter.typeOf(x);
  if (type.dtype != DType::Float32 || type != rewriter.typeOf(quotient.outputs[0]) ||
      lastAxisMeanInput(rewriter, difference->inputs[1]) != x) {
    return;
  }
  const auto [variance, epsilon] =
      splitOffset(rewriter, unaryInput(rewriter, quotient.inputs[1], UnaryKind::Sqrt));
  const Product square = productOf(rewriter, lastAxisMeanInput(rewriter, variance));
  if (epsilon >= 0 && square.coefficient == 1 && square.factors == ValueIds{centred, centred}) {
    rewriter.replace(quotient, LayerNormalization{.axis = -1, .epsilon = epsilon}, {x});
  }
}

/// `slot` is the input of LayerNormalization that the node's constant becomes.
void absorbParameter(Rewriter& rewriter, const Node& node, size_t slot) {
  for (const size_t side : {0, 1}) {
    const Node* norm = rewriter.soleProducer<LayerNormalization>(node.inputs[side]);
    const Tensor* parameter = rewriter.constantOf(node.inputs[1 - side]);
    if (norm == nullptr || parameter == nullptr) continue;
    const Type& type = rewriter.typeOf(norm->outputs[0]);
    const bool fits = type.dtype == DType::Float32 && parameter->dtype() == type.dtype &&
                      parameter->rank() == 1 && type.rank() > 0 &&
                      type.dims.back().is(parameter->dim(0));
    if (!fits || norm->outputs.size() > 1 || norm->inputs.size() > slot) continue;
    ValueIds inputs = norm->inputs;
    inputs.resize(slot, kNoValue);
    inputs.push_back(node.inputs[1 - side]);
    rewriter.replace(node, norm->op, std::move(inputs));
    return;
  }
}

}  // namespace

void fuseLayerNorm(Rewriter& rewriter, const Node& node) {
  const auto* binary = node.op.as<Binary>();
  if (binary == nullptr) return;
  if (isDivision(binary->kind)) {
    fuseNormalization(rewriter, node);
  } else if (binary->kind == BinaryKind::Mul) {
    absorbParameter(rewriter, node, 1);
  } else if (binary->kind == BinaryKind::Add) {
    absorbParameter(rewriter, node, 2);
  }
}

}  // namespace stridewise
