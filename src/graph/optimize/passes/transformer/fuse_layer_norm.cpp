#include "graph/optimize/passes/transformer/fuse_layer_norm.h"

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

/// The `variance + epsilon` whose root `node` divides its input `side` by.
ValueId rootDivisor(const Rewriter& rewriter, const Node& node, size_t side) {
  ValueId root = node.inputs[1 - side];
  if (isBinary(node, BinaryKind::Mul)) {
    const Node* inverse = rewriter.soleProducer<Binary>(root);
    if (inverse == nullptr) {
      root = unaryInput(rewriter, root, UnaryKind::Reciprocal);
    } else if (const BinaryKind kind = inverse->op.as<Binary>()->kind; isPower(kind)) {
      return rewriter.numberOf(inverse->inputs[1]) == -0.5 ? inverse->inputs[0] : kNoValue;
    } else {
      root = isDivision(kind) && rewriter.numberOf(inverse->inputs[0]) == 1 ? inverse->inputs[1]
                                                                            : kNoValue;
    }
  }
  return unaryInput(rewriter, root, UnaryKind::Sqrt);
}

/// Input `side` over its root mean square. If it is centred, that is a layer normalisation.
bool fuseNormalization(Rewriter& rewriter, const Node& node, size_t side) {
  const ValueId x = node.inputs[side];
  const Type& type = rewriter.typeOf(x);
  const auto [variance, epsilon] = splitOffset(rewriter, rootDivisor(rewriter, node, side));
  const ValueId squares = lastAxisMeanInput(rewriter, variance);
  const Product square = productOf(rewriter, squares);
  if (type.dtype != DType::Float32 || type != rewriter.typeOf(node.outputs[0]) || !(epsilon >= 0) ||
      square.coefficient != 1 || square.factors != ValueIds{x, x}) {
    return false;
  }
  const LayerNormalization layer{.axis = -1, .epsilon = epsilon};
  const Node* difference = rewriter.producer<Binary>(x);
  if (difference != nullptr && isBinary(*difference, BinaryKind::Sub) &&
      rewriter.typeOf(difference->inputs[0]) == type &&
      lastAxisMeanInput(rewriter, difference->inputs[1]) == difference->inputs[0]) {
    rewriter.replace(node, layer, {difference->inputs[0]});
  } else {
    rewriter.replace(node, RmsNormalization{layer}, {x});
  }
  return true;
}

/// `slot` is the input of LayerNormalization that the node's constant becomes.
void absorbParameter(Rewriter& rewriter, const Node& node, size_t slot) {
  for (const size_t side : {0, 1}) {
    const Node* norm = rewriter.soleProducer<LayerNormalization>(node.inputs[side]);
    if (norm == nullptr && slot == 1)
      norm = rewriter.soleProducer<RmsNormalization>(node.inputs[side]);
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
    fuseNormalization(rewriter, node, 0);
  } else if (binary->kind == BinaryKind::Mul) {
    if (fuseNormalization(rewriter, node, 0) || fuseNormalization(rewriter, node, 1)) return;
    absorbParameter(rewriter, node, 1);
  } else if (binary->kind == BinaryKind::Add) {
    absorbParameter(rewriter, node, 2);
  }
}

}  // namespace stridewise
