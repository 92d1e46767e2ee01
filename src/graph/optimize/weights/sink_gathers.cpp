#include "graph/optimize/weights/sink_gathers.h"

#include "graph/optimize/passes/product_patterns.h"
#include "ops/elementwise/cast.h"
#include "ops/indexing/gather.h"
#include "ops/layout/slice.h"
#include "ops/layout/squeeze.h"
#include "ops/quantized/narrow_type.h"
#include "ops/quantized/quantize.h"
#include "shape/axes.h"

namespace stridewise {
namespace {

/// Longer than any chain that widens weights.
constexpr int kMostWideningSteps = 4;

/// A Gather or a Slice that is being moved towards the constants.
class Selection {
 public:
  Selection(Rewriter& rewriter, Op op, ValueIds inputs)
      : rewriter_(&rewriter), op_(std::move(op)), inputs_(std::move(inputs)) {}

  /// The last of the steps that widen a constant into the value, if the selection can pass it.
  const Node* passableStep(ValueId id, int stepsLeft = kMostWideningSteps) const {
    const Node* step = rewriter_->producer<Cast>(id);
    if (step == nullptr) step = rewriter_->producer<Decode>(id);
    if (step == nullptr) step = rewriter_->producer<DequantizeLinear>(id);
    if (step == nullptr || stepsLeft == 0 || !rewriter_->typeOf(id).isStatic()) return nullptr;
    if (const auto* dequantize = step->op.as<DequantizeLinear>();
        dequantize && dequantize->groups.broadcasts)
      return nullptr;
    const ValueId source = step->inputs[0];
    if (!rewriter_->constantOf(source) && !passableStep(source, stepsLeft - 1)) return nullptr;
    const bool gathers = op_.as<Gather>() != nullptr;
    if (const auto* decode = step->op.as<Decode>(); decode && bitsOf(decode->type) < 8) {
      return gathers && axisIn(id) + 1 < rewriter_->typeOf(id).rank() ? step : nullptr;
    }
    const bool isUniform = step->op.as<DequantizeLinear>() == nullptr ||
                           (isSingle(step->inputs[1]) && isSingle(inputOf(*step, 2)));
    return gathers || isUniform ? step : nullptr;
  }

  /// Inserts the selection of a value.
  ValueId of(ValueId id) {
    const Node* step = passableStep(id);
    if (step == nullptr) {
      ValueIds inputs = inputs_;
      inputs[0] = id;
      return rewriter_->insert(op_, inputs)[0];
    }
    Op op = step->op;
    ValueIds inputs = step->inputs;
    if (const auto* given = op.as<DequantizeLinear>()) {
      DequantizeLinear dequantize = *given;
      for (size_t i = 1; i < inputs.size(); ++i) {
        if (!isSingle(inputs[i]))
          inputs[i] = ofParameter(inputs[i], id, given->groups, dequantize.groups);
      }
      op = dequantize;
    }
    inputs[0] = of(inputs[0]);
    return rewriter_->insert(op, inputs)[0];
  }

 private:
  size_t axisIn(ValueId id) const {
    return normalizeAxis(op_.as<Gather>()->axis, rewriter_->typeOf(id).rank());
  }

  bool isSingle(ValueId id) const { return id == kNoValue || rewriter_->numberOf(id); }

  ValueId withNumber(BinaryKind kind, ValueId x, int64_t number) {
    return rewriter_->insert(Binary{kind}, {x, rewriter_->addConstant(Tensor::scalar(number))})[0];
  }

  /// The scales or zero points of the gathered part of `weights`, with the groups that they follow.
  ValueId ofParameter(ValueId id, ValueId weights, const QuantizationGroups& given,
                      QuantizationGroups& groups) {
    const Extents shape = rewriter_->typeOf(weights).extents();
    const size_t gathered = axisIn(weights);
    const size_t grouped = normalizeAxis(given.axis, shape.size());
    if (grouped != gathered) {
      // Counted from the end that the indices do not move.
      groups.axis = static_cast<int64_t>(grouped) - (grouped > gathered ? std::ssize(shape) : 0);
      return given.blockSize > 0 ? of(id) : id;
    }
    groups = {.broadcasts = true};
    ValueId indices = inputs_[1];
    if (given.blockSize > 0) {
      indices = rewriter_->insert(Cast{DType::Int64}, {indices})[0];
      indices = withNumber(BinaryKind::Mod, indices, shape[gathered]);
      indices = withNumber(BinaryKind::TruncDiv, indices, given.blockSize);
      return Selection(*rewriter_, op_, {id, indices}).of(id);
    }
    Ints trailing;
    for (size_t i = 1; gathered + i < shape.size(); ++i)
      trailing.push_back(static_cast<int64_t>(i));
    id = rewriter_->insert(Unsqueeze{}, {id, rewriter_->addConstant(Tensor::ofInts(trailing))})[0];
    return rewriter_->insert(Gather{}, {id, indices})[0];
  }

  Rewriter* rewriter_;
  Op op_;
  ValueIds inputs_;
};

}  // namespace

void sinkGathers(Rewriter& rewriter, const Node& node) {
  if (node.op.as<Gather>() == nullptr && node.op.as<Slice>() == nullptr) return;
  Selection selection(rewriter, node.op, node.inputs);
  if (selection.passableStep(node.inputs[0]) == nullptr) return;
  rewriter.replace(node, Identity{}, {selection.of(node.inputs[0])});
}

}  // namespace stridewise
