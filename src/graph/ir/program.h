#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ops/core/op.h"
#include "ops/core/weak_scalar.h"

namespace stridewise {

using ValueId = uint32_t;
using ValueIds = SmallVector<ValueId, 3>;
using NodeId = uint32_t;

/// An omitted optional input.
inline constexpr ValueId kNoValue = std::numeric_limits<ValueId>::max();
inline constexpr NodeId kNoNode = std::numeric_limits<NodeId>::max();

/// An input, a constant, or an output of a node.
struct Value {
  std::string name;
  /// For an output of a node, set by inference (graph/ir/builder.h).
  Type type;
  /// Null unless it is a constant.
  Tensor constant;
  /// The symbolic elements of a small integer or bool tensor that is not a constant.
  std::shared_ptr<const Dims> contents;
  /// Set for a constant that was a plain number: its dtype follows the operands beside it.
  std::optional<WeakScalar> weak;
  NodeId producer = kNoNode;
};

struct Program;

struct Node {
  Op op;
  std::string name;
  ValueIds inputs;
  ValueIds outputs;
  /// Its place among the nodes that users see, subgraphs included, or that of the one whose work it
  /// does. Profiles go by it.
  NodeId origin = kNoNode;
  /// The branches of an If, or the body of a Loop.
  std::vector<Program> subgraphs;
  /// This many of its inputs, the last ones, are not for the operator but are the last inputs of
  /// every subgraph.
  size_t captureCount = 0;
};

/// Operations in an order that can run. Adding to one checks and infers nothing.
struct Program {
  struct Output {
    std::string name;
    ValueId value;
  };

  std::vector<Value> values;
  std::vector<Node> nodes;
  std::vector<ValueId> inputs;
  std::vector<Output> outputs;
  /// Of a subgraph: what it is to its node, such as "body".
  std::string_view role;
  /// Set for a subgraph that cannot take its inputs, which is an error only if it is run. Its
  /// values have no types.
  std::shared_ptr<const Error> failure;

  ValueId addInput(std::string name, Type type);
  ValueId addConstant(std::string name, Tensor tensor);
  /// Gives the node's outputs, named after it; rename them through `values`. Throws past the limits
  /// on nodes and outputs.
  ValueIds addNode(Op op, std::string name, ValueIds nodeInputs, size_t outputCount = 1);
  void addOutput(std::string name, ValueId value) { outputs.push_back({std::move(name), value}); }

  /// The constant's tensor; null for any other value, and for `kNoValue`.
  const Tensor* constantOf(ValueId id) const {
    return id != kNoValue && values[id].constant ? &values[id].constant : nullptr;
  }
  /// How many node inputs and program outputs read each value.
  std::vector<uint32_t> countUses() const;
};

/// Visits each subgraph that can run, innermost first, and then the program itself.
void forEachProgram(Program& program, const std::function<void(Program&)>& visit);

/// Drops the nodes, constants and captures that no output needs, and renumbers the values.
void removeDeadNodes(Program& program);

/// Throws `error` again with the node's name in front.
[[noreturn]] void failAtNode(const Op& op, const std::string& name, const Error& error);

}  // namespace stridewise
