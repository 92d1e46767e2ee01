#include <algorithm>

#include "onnx/import/adapter.h"
#include "onnx/import/primitives.h"
#include "ops/containers/sequence.h"
#include "ops/control/if.h"
#include "ops/control/loop.h"
#include "ops/elementwise/elementwise.h"
#include "ops/indexing/gather.h"
#include "ops/layout/pad.h"
#include "ops/layout/shape_of.h"
#include "ops/layout/slice.h"
#include "shape/axes.h"

namespace stridewise::onnx {
namespace {

/// A node with subgraphs, on its way into a program.
struct ControlNode {
  std::vector<Program> subgraphs;
  ValueIds captures;

  ControlNode() = default;
  /// Each subgraph must declare that many inputs, and give at least that many outputs.
  ControlNode(OnnxNode& node, std::initializer_list<std::string_view> names, size_t inputCount,
              size_t outputCount) {
    subgraphs = node.subgraphs(names, captures);
    for (const Program& subgraph : subgraphs) {
      const size_t declared = subgraph.inputs.size() - captures.size();
      if (declared != inputCount)
        fail(ErrorCode::Model, "its ", subgraph.role, " takes ", declared, " inputs, not ",
             inputCount);
      if (subgraph.outputs.size() < outputCount) {
        fail(ErrorCode::Model, "its ", subgraph.role, " gives ", subgraph.outputs.size(),
             " outputs, not ", outputCount);
      }
    }
  }

  ValueIds addTo(Program& program, Op op, std::string_view name, ValueIds inputs,
                 size_t outputCount) && {
    inputs.append(captures.begin(), captures.end());
    ValueIds outputs =
        program.addNode(std::move(op), std::string(name), std::move(inputs), outputCount);
    program.nodes.back().subgraphs = std::move(subgraphs);
    program.nodes.back().captureCount = captures.size();
    return outputs;
  }
};

void setOutputs(OnnxNode& node, const ValueIds& values) {
  for (size_t i = 0; i < values.size(); ++i) node.setOutput(i, values[i]);
}

void lowerIf(OnnxNode& node) {
  ControlNode branches(node, {"then_branch", "else_branch"}, 0, node.outputCount());
  for (Program& branch : branches.subgraphs) {
    if (branch.outputs.size() > node.listedOutputCount()) {
      fail(ErrorCode::Model, "it has ", node.listedOutputCount(), " outputs, but a branch has ",
           branch.outputs.size());
    }
    branch.outputs.resize(node.outputCount());
  }
  setOutputs(node, std::move(branches).addTo(node.program(), If{}, node.name(), node.inputs(),
                                             node.outputCount()));
}

void lowerLoop(OnnxNode& node) {
  ValueIds inputs = node.inputs();
  if (inputs.size() < Loop::kFirstState) inputs.resize(Loop::kFirstState, kNoValue);
  ControlNode loop(node, {"body"}, inputs.size(), 1 + node.outputCount());
  const Program& body = loop.subgraphs[0];
  const auto isVector = [&](size_t i) { return body.values[body.inputs[i]].type.rank() > 0; };
  const Loop op{Loop::Form::Loop, isVector(0), isVector(1)};
  setOutputs(node,
             std::move(loop).addTo(node.program(), op, node.name(), inputs, node.outputCount()));
}

/// An input that a body takes an element of on each trip.
struct Walked {
  ValueId whole;
  /// Takes the whole and the number of the trip.
  Op pick;
};

/// Makes a body that takes states and then an element of each of `walked` into that of a Loop.
void walkInputs(ControlNode& loop, size_t stateCount, const std::vector<Walked>& walked) {
  Program& body = loop.subgraphs[0];
  const std::vector<ValueId> declared = std::exchange(body.inputs, {});
  std::vector<Node> nodes = std::exchange(body.nodes, {});
  const ValueId trip = body.addInput("trip", {});
  body.outputs.insert(body.outputs.begin(), {"goes on", body.addInput("goes on", {})});
  for (size_t i = 0; i < declared.size(); ++i) {
    if (i < stateCount || i >= stateCount + walked.size()) body.inputs.push_back(declared[i]);
  }
  for (size_t i = 0; i < walked.size(); ++i) {
    const ValueId element = declared[stateCount + i];
    const std::string name = body.values[element].name;
    body.nodes.push_back(
        {walked[i].pick, name, {body.addInput(name, {}), trip}, {element}, kNoNode, {}});
    loop.captures.push_back(walked[i].whole);
  }
  for (Node& node : nodes) body.nodes.push_back(std::move(node));
}

void lowerSequenceMap(OnnxNode& node) {
  ControlNode loop(node, {"body"}, node.inputs().size(), node.outputCount());
  std::vector<Walked> walked;
  for (const ValueId input : node.inputs())
    walked.push_back({input, ReadSequence{ReadSequence::Way::AtOrWhole}});
  walkInputs(loop, 0, walked);
  const ValueIds inputs{node.emit(ReadSequence{ReadSequence::Way::Length}, {node.input(0)}),
                        kNoValue};
  setOutputs(node, std::move(loop).addTo(node.program(), Loop{Loop::Form::SequenceMap}, node.name(),
                                         inputs, node.outputCount()));
}

/// How a Scan goes through its inputs. Empty lists stand for zeros.
struct ScanOrder {
  size_t stateCount;
  Ints axes = {};
  Ints reversals = {};
};

int64_t entryOr0(const Ints& list, size_t i) { return i < list.size() ? list[i] : 0; }

/// Adds a Loop over `inputs`, states and then scanned ones, that stacks along the first axis.
ValueIds addScan(Program& program, std::string_view name, ControlNode loop, const ScanOrder& order,
                 const ValueIds& inputs) {
  const auto add = [&](Op op, ValueIds operands) {
    return program.addNode(std::move(op), std::string(name), std::move(operands))[0];
  };
  std::vector<Walked> walked;
  ValueIds own{kNoValue, kNoValue};
  own.append(inputs.begin(), inputs.begin() + order.stateCount);
  for (size_t i = 0; order.stateCount + i < inputs.size(); ++i) {
    const int64_t axis = entryOr0(order.axes, i);
    const ValueId input = inputs[order.stateCount + i];
    walked.push_back(
        {entryOr0(order.reversals, i) != 0 ? add(Flip{Ints{axis}}, {input}) : input, Gather{axis}});
    // With the longest, one that is shorter fails on its first missing element.
    const ValueId length =
        add(Gather{}, {add(ShapeOf{}, {input}), program.addConstant({}, Tensor::scalar(axis))});
    own[Loop::kTrips] = i == 0 ? length : add(Binary{BinaryKind::Max}, {own[Loop::kTrips], length});
  }
  const size_t outputCount = loop.subgraphs[0].outputs.size();
  walkInputs(loop, order.stateCount, walked);
  return std::move(loop).addTo(program, Loop{Loop::Form::Scan}, name, own, outputCount);
}

size_t scanStateCount(OnnxNode& node, size_t inputCount) {
  const auto scanned = node.require<int64_t>("num_scan_inputs");
  if (scanned < 1 || scanned > static_cast<int64_t>(inputCount)) {
    fail(ErrorCode::Model, "num_scan_inputs is ", scanned, ", but it has ", inputCount, " inputs");
  }
  return inputCount - static_cast<size_t>(scanned);
}

/// Moves the first axis of a value to `axis`.
ValueId withStackedAxis(OnnxNode& node, ValueId value, int64_t axis) {
  const auto move = [axis](Expander& e) {
    const size_t rank = e.rank(e.input(0));
    Ints order;
    for (size_t i = 1; i < rank; ++i) order.push_back(static_cast<int64_t>(i));
    order.insertAt(normalizeAxis(axis, rank), 0);
    e.output(e.transpose(e.input(0), order));
  };
  return axis == 0 ? value : node.emit(node.expansionOf(Expansion::ruleOf(move), {}, 1), {value});
}

void lowerScan(OnnxNode& node) {
  const ScanOrder order{scanStateCount(node, node.inputs().size()),
                        node.get<Ints>("scan_input_axes", {}),
                        node.get<Ints>("scan_input_directions", {})};
  const Ints axes = node.get<Ints>("scan_output_axes", {});
  const Ints reversals = node.get<Ints>("scan_output_directions", {});
  ValueIds outputs =
      addScan(node.program(), node.name(),
              {node, {"body"}, node.inputs().size(), node.outputCount()}, order, node.inputs());
  for (size_t i = 0; order.stateCount + i < outputs.size(); ++i) {
    ValueId& output = outputs[order.stateCount + i];
    if (entryOr0(reversals, i) != 0) output = node.emit(Flip{Ints{0}}, {output});
    output = withStackedAxis(node, output, entryOr0(axes, i));
  }
  setOutputs(node, outputs);
}

/// Inputs: a sequence along the first axis, and how many of its elements count.
void cutToLength(Expander& e) { e.output(e(Gather{}, {e.input(0), prim::range(e.input(1))})); }

/// Inputs: a collection, and the sequence whose length zeros bring it to.
void padToLength(Expander& e) {
  const Wire missing = e.length(e.input(1), 0) - e.length(e.input(0), 0);
  e.output(e(Pad{}, {e.input(0), e.join({e.ints({0}), missing}), {}, e.ints({0})}));
}

/// In opset 8 all inputs and outputs start with a batch axis: a scan over that of a scan over each.
void lowerBatchedScan(OnnxNode& node) {
  const bool hasLengths = node.hasInput(0);
  if (node.inputs().size() < 2 ||
      std::ranges::count(node.inputs(), kNoValue) > (hasLengths ? 0 : 1)) {
    fail(ErrorCode::Model, "only its first input may be omitted");
  }
  ValueIds inputs(node.inputs().begin() + 1, node.inputs().end());
  const ScanOrder order{scanStateCount(node, inputs.size()), {}, node.get<Ints>("directions", {})};
  ControlNode inner(node, {"body"}, inputs.size(), node.outputCount());
  ControlNode outer;
  outer.captures = inner.captures;
  Program& item = outer.subgraphs.emplace_back();
  item.role = "batch";
  ValueIds itemInputs;
  for (size_t i = 0; i < inputs.size(); ++i) itemInputs.push_back(item.addInput("item", {}));
  const auto add = [&](void (*write)(Expander&), ValueId x, ValueId length) {
    return item.addNode(node.expansionOf(Expansion::ruleOf(write), {}, 1), std::string(node.name()),
                        {x, length})[0];
  };
  const ValueId whole = itemInputs.back();
  if (hasLengths) {
    inputs.push_back(node.input(0));
    const ValueId length = item.addInput("length", {});
    for (size_t i = order.stateCount; i < itemInputs.size(); ++i)
      itemInputs[i] = add(cutToLength, itemInputs[i], length);
  }
  for (ValueId& capture : inner.captures) capture = item.addInput("captured", {});
  for (const ValueId output : addScan(item, node.name(), std::move(inner), order, itemInputs)) {
    const bool isShort = hasLengths && item.outputs.size() >= order.stateCount;
    item.addOutput("item", isShort ? add(padToLength, output, whole) : output);
  }
  setOutputs(node, addScan(node.program(), node.name(), std::move(outer), {0}, inputs));
}

constexpr auto kControlAdapters = std::to_array<Adapter>({
    {"If", 1, 1, {1, Arity::kAny}, lowerIf},
    {"Loop", 1, {0, Arity::kAny}, {1, Arity::kAny}, lowerLoop},
    {"Scan", 8, {0, Arity::kAny}, {1, Arity::kAny}, lowerBatchedScan},
    {"Scan", 9, {1, Arity::kAny}, {1, Arity::kAny}, lowerScan},
    {"SequenceMap", 17, {1, Arity::kAny}, {1, Arity::kAny}, lowerSequenceMap},
});

}  // namespace

Adapters controlAdapters() { return kControlAdapters; }

}  // namespace stridewise::onnx
