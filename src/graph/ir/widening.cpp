#include "graph/ir/widening.h"

#include <algorithm>

#include "ops/core/eager.h"
#include "ops/elementwise/cast.h"
#include "ops/layout/reshape.h"
#include "ops/quantized/narrow_type.h"
#include "ops/quantized/quantize.h"

namespace stridewise {
namespace {

/// It bounds the work for each value.
constexpr int kMostDeferredSteps = 12;

bool isMadeOfConstants(const Program& program, ValueId id, int& stepsLeft, bool& converts) {
  if (id == kNoValue || program.constantOf(id) != nullptr) return true;
  const NodeId producer = program.values[id].producer;
  if (producer == kNoNode || stepsLeft-- == 0) return false;
  const Node& node = program.nodes[producer];
  const bool isView = node.op.as<Transpose>() || node.op.as<Reshape>() || node.op.as<Identity>();
  converts = converts || isConversion(node.op);
  return (isView || isConversion(node.op)) && std::ranges::all_of(node.inputs, [&](ValueId input) {
           return isMadeOfConstants(program, input, stepsLeft, converts);
         });
}

}  // namespace

bool isConversion(const Op& op) {
  return op.as<Cast>() || op.as<DequantizeLinear>() || op.as<Decode>();
}

bool isDeferred(const Program& program, ValueId id) {
  int stepsLeft = kMostDeferredSteps;
  bool converts = false;
  return isMadeOfConstants(program, id, stepsLeft, converts) && converts;
}

Tensor evaluateDeferred(const Program& program, ValueId id) {
  if (id == kNoValue) return {};
  if (const Tensor* constant = program.constantOf(id)) return *constant;
  const Node& node = program.nodes[program.values[id].producer];
  const auto input = [&](size_t i) {
    return evaluateDeferred(program, i < node.inputs.size() ? node.inputs[i] : kNoValue);
  };
  return evaluate(node.op, {input(0), input(1), input(2)});
}

ValueId copyDeferred(const Program& source, ValueId id, Program& target) {
  if (id == kNoValue) return id;
  const Value& value = source.values[id];
  if (value.constant) return target.addConstant(value.name, value.constant);
  const Node& node = source.nodes[value.producer];
  ValueIds inputs = node.inputs;
  for (ValueId& input : inputs) input = copyDeferred(source, input, target);
  return target.addNode(node.op, node.name, inputs)[0];
}

}  // namespace stridewise
