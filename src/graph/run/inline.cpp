#include "graph/run/inline.h"

#include "graph/ir/builder.h"
#include "graph/ir/rebuild.h"

namespace stridewise {
namespace {

/// The names of sizes are the callee's own, so only its dtypes, ranks and bounds are asked.
bool mayFeed(const Type& feed, const Type& declared, bool followsOnnx) {
  if (declared.isContainer() || feed.dtype != declared.dtype) return false;
  if (!feed.ranked || !declared.ranked) return true;
  if (followsOnnx && declared.rank() == 0) return feed.elementCount().bounds().contains(1);
  return std::ranges::equal(feed.dims, declared.dims, [](const Dim& a, const Dim& b) {
    return a.bounds().min <= b.bounds().max && b.bounds().min <= a.bounds().max;
  });
}

/// What the callee's outputs are for these feeds. Shape arithmetic is folded, so that it decides
/// what it can.
Program typedFor(const Program& callee, const Program& caller, const ValueIds& feeds) {
  return rebuildSubgraph(callee, OperandList(caller, feeds), Simplify::ForTheseInputs);
}

}  // namespace

ValueIds inlineGraph(Program& caller, const Graph& graph, const ValueIds& feeds) {
  const Signature& signature = graph.signature();
  ValueIds inputs = feeds;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const std::string& name = signature.names()[i];
    const Type& declared = signature.types()[i];
    if (inputs[i] == kNoValue) {
      if (i < signature.requiredCount()) fail(ErrorCode::Value, "missing input '", name, "'");
      // A default that nothing reads was never loaded.
      const Tensor& standing = graph.source().defaults[i - signature.requiredCount()];
      inputs[i] = caller.addConstant(name, standing ? standing : Tensor::scalar(0));
    } else if (const Type& fed = caller.values[inputs[i]].type;
               !mayFeed(fed, declared, graph.source().followsOnnx)) {
      fail(fed.dtype == declared.dtype ? ErrorCode::Shape : ErrorCode::DType, "input '", name,
           "' must be ", declared, ", not ", fed);
    }
  }
  const Program& callee = graph.source().program;
  const Program typed = typedFor(callee, caller, inputs);

  std::vector<ValueId> renamed(callee.values.size(), kNoValue);
  for (size_t i = 0; i < inputs.size(); ++i) renamed[callee.inputs[i]] = inputs[i];
  const auto rename = [&](ValueId id) {
    if (id == kNoValue) return id;
    if (renamed[id] == kNoValue) {
      renamed[id] = static_cast<ValueId>(caller.values.size());
      caller.values.push_back(callee.values[id]);
    }
    return renamed[id];
  };
  for (const Node& node : callee.nodes) {
    ValueIds operands = node.inputs;
    for (ValueId& id : operands) id = rename(id);
    const ValueIds results = caller.addNode(node.op, node.name, operands, node.outputs.size());
    caller.nodes.back().subgraphs = node.subgraphs;
    caller.nodes.back().captureCount = node.captureCount;
    for (size_t i = 0; i < results.size(); ++i) renamed[node.outputs[i]] = results[i];
  }
  ValueIds outputs;
  for (size_t i = 0; i < callee.outputs.size(); ++i) {
    outputs.push_back(rename(callee.outputs[i].value));
    Value& output = caller.values[outputs.back()];
    if (output.producer != kNoNode) output.type = typed.values[typed.outputs[i].value].type;
  }
  return outputs;
}

}  // namespace stridewise
