#include "graph/ir/program.h"

namespace stridewise {
namespace {

ValueId appendValue(Program& program, std::string name) {
  program.values.emplace_back().name = std::move(name);
  return static_cast<ValueId>(program.values.size() - 1);
}

}  // namespace

ValueId Program::addInput(std::string name, Type type) {
  const ValueId id = appendValue(*this, std::move(name));
  values[id].type = std::move(type);
  inputs.push_back(id);
  return id;
}

ValueId Program::addConstant(std::string name, Tensor tensor) {
  const ValueId id = appendValue(*this, std::move(name));
  values[id].type = tensor.type();
  values[id].constant = std::move(tensor);
  return id;
}

ValueIds Program::addNode(Op op, std::string name, ValueIds nodeInputs, size_t outputCount) {
  if (nodes.size() >= kMaxNodes)
    fail(ErrorCode::Memory, "a graph has at most ", kMaxNodes, " nodes");
  if (outputCount > kMaxOutputs) {
    fail(ErrorCode::Memory, outputCount, " outputs are past the limit of ", kMaxOutputs);
  }
  ValueIds results;
  for (size_t i = 0; i < outputCount; ++i) {
    results.push_back(appendValue(*this, outputCount == 1 ? name : text(name, ":", i)));
  }
  nodes.push_back({std::move(op), std::move(name), std::move(nodeInputs), results, kNoNode, {}});
  for (const ValueId id : results) values[id].producer = static_cast<NodeId>(nodes.size() - 1);
  return results;
}

std::vector<uint32_t> Program::countUses() const {
  std::vector<uint32_t> uses(values.size());
  for (const Node& node : nodes) {
    for (const ValueId id : node.inputs) {
      if (id != kNoValue) ++uses[id];
    }
  }
  for (const Output& output : outputs) ++uses[output.value];
  return uses;
}

void forEachProgram(Program& program, const std::function<void(Program&)>& visit) {
  if (program.failure) return;
  for (Node& node : program.nodes) {
    for (Program& subgraph : node.subgraphs) forEachProgram(subgraph, visit);
  }
  visit(program);
}

void failAtNode(const Op& op, const std::string& name, const Error& error) {
  fail(error.code(), op.name(), " node '", name, "': ", error.what());
}

}  // namespace stridewise
