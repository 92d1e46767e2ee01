#include "support/graphs.h"

namespace stridewise::testing {

ValueId Sketch::input(Type type) {
  return builder_.addInput(text("x", builder_.program().inputs.size()), std::move(type));
}

Program Sketch::program(const ValueIds& outputs) {
  Program result = builder_.program();
  for (const ValueId id : outputs) result.addOutput(text("y", result.outputs.size()), id);
  return result;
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
