#include "support/graphs.h"

#include "ops/control/if.h"

namespace stridewise::testing {

ValueId Sketch::input(Type type) {
  return builder_.addInput(text("x", builder_.program().inputs.size()), std::move(type));
}

Program Sketch::program(const ValueIds& outputs) {
  Program result = builder_.program();
  for (const ValueId id : outputs) result.addOutput(text("y", result.outputs.size()), id);
  return result;
}

Program branching(const Type& captured, Program thenBranch, Program elseBranch) {
  Program program;
  const ValueId x = program.addInput("x0", captured);
  const ValueId condition = program.addInput("x1", {DType::Bool, {}});
  program.addOutput("y0", program.addNode(If{}, "if", {condition, x})[0]);
  program.nodes[0].subgraphs = {std::move(thenBranch), std::move(elseBranch)};
  program.nodes[0].captureCount = 1;
  return program;
}

std::string opsOf(const Graph& graph) {
  std::string ops;
  for (const Node& node : graph.program().nodes)
    ops += text(ops.empty() ? "" : " ", node.op.name());
  return ops;
}

std::vector<Tensor> runOn(Graph& graph, const std::vector<Tensor>& feeds) {
  const Program& program = graph.program();
  std::vector<Feed> named;
  named.reserve(feeds.size());
  for (size_t i = 0; i < feeds.size(); ++i) {
    named.push_back({program.values[program.inputs[i]].name, feeds[i]});
  }
  return graph.run(named);
}

std::string optimizationChanges(const Program& program, const std::vector<Tensor>& feeds,
                                double tolerance) {
  Graph plain(program, false);
  Graph optimized(program, true);
  const std::vector<Tensor> expected = runOn(plain, feeds);
  const std::vector<Tensor> actual = runOn(optimized, feeds);
  for (size_t i = 0; i < expected.size(); ++i) {
    const std::string found = difference(actual[i], expected[i], tolerance);
    if (!found.empty()) return text("output ", i, ": ", found);
  }
  return {};
}

}  // namespace stridewise::testing
