#include "graph/optimize/passes/transformer/fuse_attention.h"

#include <cmath>

#include "graph/optimize/passes/patterns.h"
#include "ops/attention/attention.h"
#include "ops/elementwise/select.h"
#include "ops/layout/squeeze.h"
#include "ops/matmul/matmul.h"
#include "ops/norm/normalization.h"

namespace stridewise {
namespace {

bool isFloatMatrices(const Type& type) { return type.dtype == DType::Float32 && type.rank() >= 2; }

/// The `x` of `x * number`, with the number multiplied into `scale`; else the value itself.
ValueId withoutScale(const Rewriter& rewriter, ValueId id, double& scale) {
  const Product product = productOf(rewriter, id);
  if (product.factors.size() != 1 ||
      rewriter.typeOf(product.factors[0]).rank() != rewriter.typeOf(id).rank() ||
      rewriter.typeOf(product.factors[0]).dtype != rewriter.typeOf(id).dtype) {
    return id;
  }
  scale *= product.coefficient;
  return product.factors[0];
}

/// A Where between `kept` and a number.
struct Filling {
  ValueId kept = kNoValue;
  ValueId condition = kNoValue;
  bool fillsWhenTrue = false;
  double fill = 0;

  /// Where nothing is filled in.
  ValueId keeps(Rewriter& rewriter) const {
    return fillsWhenTrue ? rewriter.insert(Unary{UnaryKind::Not}, {condition})[0] : condition;
  }
};

Filling fillingOf(const Rewriter& rewriter, ValueId id) {
  const Node* where = rewriter.soleProducer<Where>(id);
  for (size_t side = 1; where != nullptr && side <= 2; ++side) {
    const ValueId kept = where->inputs[3 - side];
    const std::optional<double> fill = rewriter.numberOf(where->inputs[side]);
    if (fill && rewriter.typeOf(where->inputs[0]).dtype == DType::Bool &&
        rewriter.typeOf(kept).rank() == rewriter.typeOf(id).rank()) {
      return {kept, where->inputs[0], side == 1, *fill};
    }
  }
  return {};
}

/// The `x` of [batch, heads, ...] whose heads are each repeated in a row to give the value.
ValueId repeatedHeads(const Rewriter& rewriter, ValueId id) {
  const Node* merge = rewriter.producer<Reshape>(id);
  const Node* repeat = merge != nullptr ? rewriter.producer<Expand>(merge->inputs[0]) : nullptr;
  const Node* split = repeat != nullptr ? rewriter.producer<Unsqueeze>(repeat->inputs[0]) : nullptr;
  if (split == nullptr || rewriter.numberOf(split->inputs[1]) != 2) return kNoValue;
  const Dims& x = rewriter.typeOf(split->inputs[0]).dims;
  const Dims& spread = rewriter.typeOf(merge->inputs[0]).dims;
  const bool matches = x.size() == 4 && spread.size() == 5 &&
                       spread == Dims{x[0], x[1], spread[2], x[2], x[3]} &&
                       rewriter.typeOf(id).dims == Dims{x[0], x[1] * spread[2], x[2], x[3]};
  return matches ? split->inputs[0] : kNoValue;
}

/// What has been matched so far, from the weights back to the product of queries and keys.
struct AttentionMatch {
  Attention op{{}, false, true};
  double scale = 1;
  ValueId mask = kNoValue;
  Filling hidden;
  const Node* product = nullptr;

  /// Takes any order of one Where and one added mask, after a soft cap, after a scale.
  bool findScores(const Rewriter& rewriter, ValueId id) {
    if (const Filling filling = fillingOf(rewriter, id);
        filling.kept != kNoValue && hidden.kept == kNoValue) {
      hidden = filling;
      op.rules.fill = static_cast<float>(filling.fill);
      op.rules.fillsLast = mask == kNoValue;
      return findScores(rewriter, filling.kept);
    }
    const Node* sum = mask == kNoValue ? binaryProducer(rewriter, id, BinaryKind::Add) : nullptr;
    for (size_t side = 0; sum != nullptr && side < 2; ++side) {
      AttentionMatch rest = *this;
      rest.mask = sum->inputs[1 - side];
      if (rewriter.typeOf(rest.mask).dtype != DType::Float32) continue;
      if (!rest.findScores(rewriter, sum->inputs[side])) continue;
      *this = rest;
      return true;
    }
    id = withoutScale(rewriter, id, scale);
    if (const ValueId capped = unaryInput(rewriter, id, UnaryKind::Tanh);
        capped != kNoValue && scale > 0) {
      op.rules.softCap = static_cast<float>(scale);
      id = withoutScale(rewriter, capped, scale);
    }
    product = rewriter.soleProducer<MatMul>(id);
    return product != nullptr;
  }
};

/// Has the operator read keys and values whose heads were only repeated for it.
void readSharedHeads(Rewriter& rewriter, Attention& op, ValueIds& inputs) {
  const Node* transpose = rewriter.producer<Transpose>(inputs[1]);
  const Dims& queries = rewriter.typeOf(inputs[0]).dims;
  if (transpose == nullptr || queries.size() != 4 ||
      transpose->op.as<Transpose>()->perm != Ints{0, 1, 3, 2}) {
    return;
  }
  const ValueId keys = repeatedHeads(rewriter, transpose->inputs[0]);
  const ValueId values = repeatedHeads(rewriter, inputs[2]);
  if (keys == kNoValue || values == kNoValue || queries[1].bounds().contains(1)) return;
  // Both are repeated up to the queries' heads, or else the products would have failed.
  const auto repeats = [&](ValueId id) {
    return rewriter.typeOf(rewriter.producer<Reshape>(id)->inputs[0]).dims[2];
  };
  if (repeats(transpose->inputs[0]) != repeats(inputs[2])) return;
  op.groupsHeads = true;
  inputs[1] = rewriter.insert(transpose->op, {keys})[0];
  inputs[2] = values;
}

}  // namespace

void fuseAttention(Rewriter& rewriter, const Node& node) {
  if (node.op.as<MatMul>() == nullptr) return;
  AttentionMatch match;
  ValueId weights = node.inputs[0];
  uint32_t readers = 1;
  Filling dropped = fillingOf(rewriter, weights);
  if (dropped.kept != kNoValue) {
    if (dropped.fill != 0) return;
    weights = dropped.kept;
    if (dropped.fillsWhenTrue &&
        unaryInput(rewriter, dropped.condition, UnaryKind::IsNaN) == weights) {
      match.op.rules.zeroes = kernels::AttentionRules::Zeroes::AllNaN;
      dropped = {};
      ++readers;
    }
  }
  const Node* softmaxNode = rewriter.producer<Softmax>(weights);
  if (softmaxNode == nullptr || rewriter.uses(weights) != readers) return;
  const Softmax& softmax = *softmaxNode->op.as<Softmax>();
  const Type& type = rewriter.typeOf(weights);
  const bool isAlongKeys = softmax.axis == -1 || softmax.axis == std::ssize(type.dims) - 1;
  if (softmax.log || !isAlongKeys || !isFloatMatrices(type)) return;
  // What stretches a single key after the softmax would change the softmax here.
  if (dropped.kept != kNoValue && type.dims.back().is(1)) return;
  if (!match.findScores(rewriter, softmaxNode->inputs[0])) return;

  ValueIds inputs{withoutScale(rewriter, match.product->inputs[0], match.scale),
                  withoutScale(rewriter, match.product->inputs[1], match.scale), node.inputs[1]};
  for (const ValueId id : inputs) {
    if (!isFloatMatrices(rewriter.typeOf(id))) return;
  }
  // Other scales could overflow or vanish in one order of multiplying and not in the other.
  if (!(std::abs(match.scale) > 0x1p-20 && std::abs(match.scale) < 0x1p20)) return;
  match.op.rules.scale = static_cast<float>(match.scale);
  if (type.rank() == 4) readSharedHeads(rewriter, match.op, inputs);
  inputs.push_back(match.mask);
  inputs.push_back(match.hidden.keeps(rewriter));
  inputs.push_back(dropped.keeps(rewriter));
  while (inputs.back() == kNoValue) inputs.pop_back();
  rewriter.replace(node, match.op, std::move(inputs));
}

}  // namespace stridewise
