#include "graph/ir/expansion.h"
#include "graph/optimize/rewriter.h"
#include "ops/elementwise/elementwise.h"
#include "ops/layout/concat.h"
#include "ops/layout/squeeze.h"
#include "support/graphs.h"

namespace stridewise::testing {
namespace {

/// Counts its runs.
struct RunCounter {
  static constexpr std::string_view kName = "RunCounter";
  static constexpr OpTraits kTraits{.impure = true};
  static inline int64_t runs = 0;

  static Types infer(Operands /*in*/) { return {Type{DType::Int64, {}}}; }
  static void run(Inputs /*in*/, Outputs& out) { out.set(0, Tensor::scalar(++runs)); }
};

Op timesRank() {
  const auto write = [](Expander& e) {
    e.output(e.input(0) * static_cast<double>(e.rank(e.input(0))));
  };
  return Expansion("TimesRank", Expansion::ruleOf(write), {{}});
}

}  // namespace

TEST_CASE("an impure operator is neither folded nor merged", "[graph]") {
  Sketch g;
  Graph graph = g.graph({g(RunCounter{}, {}), g(RunCounter{}, {})});
  RunCounter::runs = 0;
  runOn(graph, {});
  const std::vector<Tensor> outputs = runOn(graph, {});
  CHECK(valuesOf(outputs[0]) == std::vector<double>{3});
  CHECK(valuesOf(outputs[1]) == std::vector<double>{4});
}

TEST_CASE("an expansion waits for what it asks, at worst until it runs", "[graph]") {
  Sketch g;
  const ValueId x = g.input({Dim::named("n"), 2});
  const ValueId known = g(timesRank(), {x});
  CHECK(g.typeOf(known) == "float32[n, 2]");
  CHECK(opsOf(g.graph({known})) == "Mul");
  CHECK(opsOf(g.graph({known}, false)) == "TimesRank");

  const std::array retyped{Graph::Retyped{"x0", {DType::Int32, {1, 1, 1}}}};
  Graph cube = g.graph({known}).withInputs(retyped);
  CHECK(difference(runOn(cube, {tensorOf(DType::Int32, {1, 1, 1}, {5})})[0],
                   tensorOf(DType::Int32, {1, 1, 1}, {15})) == "");

  Graph waiting = g.graph({g(timesRank(), {g(Squeeze{}, {x})})});
  CHECK(opsOf(waiting) == "Squeeze TimesRank");
  CHECK(valuesOf(runOn(waiting, {tensorOf(DType::Float32, {1, 2}, {1, 2})})[0]) ==
        std::vector<double>{1, 2});
  CHECK(valuesOf(runOn(waiting, {tensorOf(DType::Float32, {2, 2}, {1, 2, 3, 4})})[0]) ==
        std::vector<double>{2, 4, 6, 8});
}

TEST_CASE("a pass can insert nodes and replace several results", "[graph]") {
  Sketch g;
  const ValueId halves = g(Split{.count = 2}, {g(Unary{UnaryKind::Neg}, {g.input({4})})});
  Program program = g.program({halves, g(Unary{UnaryKind::Abs}, {halves + 1})});
  // Splits first, and negates each part.
  Rewriter::apply(program, [](Rewriter& rewriter, const Node& node) {
    if (node.op.as<Split>() == nullptr) return;
    const Node& negation = *rewriter.soleProducer<Unary>(node.inputs[0]);
    const ValueIds parts = rewriter.insert(node.op, negation.inputs);
    for (size_t i = 0; i < parts.size(); ++i) {
      rewriter.redirect(node.outputs[i], rewriter.insert(negation.op, {parts[i]})[0]);
    }
  });
  Graph graph(program, false);
  CHECK(opsOf(graph) == "Split Neg Neg Abs");
  const std::vector<Tensor> outputs = runOn(graph, {tensorOf(DType::Float32, {4}, {1, 2, 3, 4})});
  CHECK(valuesOf(outputs[0]) == std::vector<double>{-1, -2});
  CHECK(valuesOf(outputs[1]) == std::vector<double>{3, 4});
}

}  // namespace stridewise::testing
