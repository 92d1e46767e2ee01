#include "graph/optimize/passes/transformer/fuse_rotary.h"

#include "graph/optimize/passes/patterns.h"
#include "ops/attention/rotary.h"
#include "ops/layout/concat.h"
#include "ops/layout/slice.h"

namespace stridewise {
namespace {

/// The float32 `x` of rank 4, if the value is that half of its last axis.
ValueId halvedInput(const Rewriter& rewriter, ValueId id, size_t which) {
  const Node* slice = rewriter.producer<Slice>(id);
  const Node* node = slice != nullptr ? slice : rewriter.producer<Split>(id);
  if (node == nullptr) return kNoValue;
  const Type& x = rewriter.typeOf(node->inputs[0]);
  const Dims& half = rewriter.typeOf(id).dims;
  if (x.dtype != DType::Float32 || half.size() != 4 || !half[3].isKnown() || half[3].is(0) ||
      x.dims[3] != half[3] * 2) {
    return kNoValue;
  }
  if (slice == nullptr) {
    return node->outputs.size() == 2 && node->outputs[which] == id ? node->inputs[0] : kNoValue;
  }
  const ValueIds& lists = slice->inputs;
  const auto length = static_cast<double>(half[3].value());
  const std::optional<double> start = rewriter.numberOf(lists[1]);
  const bool matches = (which == 0 ? start == 0 : start == length || start == -length) &&
                       (lists.size() < 5 || rewriter.numberOf(lists[4]) == 1);
  return matches ? lists[0] : kNoValue;
}

/// The `x` of `concat(-second half of x, first half)`.
ValueId halfTurnedInput(const Rewriter& rewriter, ValueId id) {
  const Node* node = rewriter.soleProducer<Concat>(id);
  if (node == nullptr || node->inputs.size() != 2) return kNoValue;
  const Concat& concat = *node->op.as<Concat>();
  const ValueId x = halvedInput(rewriter, node->inputs[1], 0);
  const ValueId second = unaryInput(rewriter, node->inputs[0], UnaryKind::Neg);
  const bool isAlongDepth = !concat.stacks && (concat.axis == -1 || concat.axis == 3);
  return isAlongDepth && halvedInput(rewriter, second, 1) == x ? x : kNoValue;
}

}  // namespace

void fuseRotary(Rewriter& rewriter, const Node& node) {
  if (!isBinary(node, BinaryKind::Add)) return;
  // Each bit is the order of one operator's inputs.
  for (size_t order = 0; order < 8; ++order) {
    const Node* kept = binaryProducer(rewriter, node.inputs[order & 1], BinaryKind::Mul);
    const Node* turned = binaryProducer(rewriter, node.inputs[~order & 1], BinaryKind::Mul);
    if (kept == nullptr || turned == nullptr) return;
    const ValueId x = kept->inputs[order >> 1 & 1];
    if (halfTurnedInput(rewriter, turned->inputs[order >> 2]) != x) continue;
    const ValueIds inputs{x, kept->inputs[~order >> 1 & 1], turned->inputs[1 - (order >> 2)]};
    const auto isRows = [&](ValueId id) {
      const Type& type = rewriter.typeOf(id);
      return type.dtype == DType::Float32 && type.rank() > 0 && type.rank() <= 4 &&
             type.dims.back() == rewriter.typeOf(x).dims.back();
    };
    if (!std::ranges::all_of(inputs, isRows)) return;
    return rewriter.replace(node, RotaryEmbedding{.hasAnglePerElement = true}, inputs);
  }
}

}  // namespace stridewise
