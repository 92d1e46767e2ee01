#include "ops/elementwise/cast.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/select.h"
#include "ops/layout/concat.h"
#include "ops/layout/reshape.h"
#include "ops/layout/shape_of.h"
#include "support/graphs.h"

namespace stridewise::testing {

TEST_CASE("constants fold in every dtype", "[graph]") {
  Random random(1);
  for (const DType dtype : kAllDTypes) {
    Sketch g;
    const ValueId condition = g.constant(random.tensor(DType::Bool, {9, 9}));
    const ValueId a = g.constant(random.tensor(dtype, {9, 9}));
    const ValueId y =
        g(Select{}, {condition, a, g(Transpose{}, {g(Binary{BinaryKind::Max}, {a, a})})});
    CHECK(opsOf(g.graph({y})).empty());
    CHECK(optimizationChanges(g.program({y}), {}) == "");
  }
}

TEST_CASE("folding leaves a result that is far larger than its inputs", "[graph]") {
  const size_t before = Storage::liveBytes();
  Sketch g;
  const ValueId huge = g(Expand{}, {g.constant(Tensor::scalar(1.0F)), g.ints({30000, 30000})});
  const Graph graph = g.graph({g(Unary{UnaryKind::Exp}, {huge})});
  CHECK(opsOf(graph) == "Expand Exp");
  CHECK(Storage::liveBytes() - before < 100);
}

TEST_CASE("folding stops at its budget", "[graph]") {
  Sketch g;
  ValueId doubled = g.constant(Tensor::zeros(DType::Float64, {1024}));
  for (int i = 0; i < 19; ++i) doubled = g(Concat{}, {doubled, doubled});
  Storage::takePeakBytes();
  const Graph graph = g.graph({doubled});
  CHECK_FALSE(graph.program().nodes.empty());
  CHECK(Storage::takePeakBytes() < 4 * kMaxFoldedBytes);
}

TEST_CASE("dead nodes, identities and repeats are dropped", "[graph]") {
  Sketch g;
  const ValueId x = g.input({Dim::named("n"), 3});
  g(Unary{UnaryKind::Log}, {x});
  ValueId same = g(Transpose{}, {g(Transpose{}, {g(Cast{DType::Float32}, {x})})});
  same = g(Binary{BinaryKind::Mul}, {g.number(1), g(Reshape{}, {same, g(ShapeOf{}, {x})})});
  const auto shifted = [&](ValueId value) { return g(Binary{}, {value, g.number(2)}); };
  const ValueId y = g(Binary{BinaryKind::Mul}, {shifted(x), shifted(same)});
  CHECK(opsOf(g.graph({y})) == "Add Mul");
  CHECK(g.graph({y}, false).program().nodes.size() == 10);
  CHECK(optimizationChanges(g.program({y}), {Random(2).tensor(DType::Float32, {5, 3})}) == "");
}

TEST_CASE("values with the same symbolic contents are computed once", "[graph]") {
  Sketch g;
  const ValueId x = g.input({Dim::named("n"), 3});
  const ValueId y = g(Unary{UnaryKind::Exp}, {x});
  CHECK(opsOf(g.graph({g(ShapeOf{}, {x}), g(ShapeOf{}, {y})})) == "Shape");
}

TEST_CASE("rewrites keep meaning", "[graph]") {
  Sketch g;
  const ValueId x = g.input({3});
  Graph graph =
      g.graph({g(Cast{DType::Bool}, {g(Cast{DType::Int32}, {x})}),
               g(Binary{}, {g(Binary{BinaryKind::Mul}, {x, g.number(0)}), g.number(0)}),
               g(Binary{BinaryKind::Mul}, {x, g.constant(tensorOf(DType::Float64, {1, 1}, {1}))})});
  const std::vector<Tensor> outputs =
      runOn(graph, {tensorOf(DType::Float32, {3}, {0.5, -0.9, 1.5})});
  CHECK(valuesOf(outputs[0]) == std::vector<double>{0, 0, 1});
  CHECK_FALSE(std::signbit(outputs[1].element<double>(1)));
  CHECK(text(outputs[2].type()) == "float64[1, 3]");
}

TEST_CASE("a chain of 50,000 nodes needs no recursion", "[graph]") {
  Sketch g;
  ValueId value = g.input({2});
  const ValueId one = g.constant(Tensor::scalar(1.0F));
  for (int i = 0; i < 50000; ++i) value = g(Binary{}, {value, one});
  Graph graph = g.graph({value});
  CHECK(valuesOf(runOn(graph, {Tensor::zeros(DType::Float32, {2})})[0]) ==
        std::vector<double>{50000, 50000});
}

TEST_CASE("the number of nodes is limited", "[graph]") {
  Program program;
  const Op identity = Identity{};
  program.nodes.resize(kMaxNodes, Node{identity, {}, {}, {}, kNoNode, {}});
  CHECK(errorOf([&] { program.addNode(identity, {}, {}); }) ==
        "memory: a graph has at most 500000 nodes");
}

}  // namespace stridewise::testing
