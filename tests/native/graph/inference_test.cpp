#include "ops/elementwise/cast.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/select.h"
#include "ops/indexing/gather.h"
#include "ops/layout/concat.h"
#include "ops/layout/range.h"
#include "ops/layout/reshape.h"
#include "ops/layout/shape_of.h"
#include "ops/layout/squeeze.h"
#include "support/graphs.h"

namespace stridewise::testing {

TEST_CASE("a chain of shape, gather, concat and reshape resolves to names", "[graph]") {
  Sketch g;
  const ValueId x = g.input({Dim::named("batch"), Dim::named("n"), 6});
  const ValueId shape = g(ShapeOf{}, {x});
  const ValueId batch = g(Gather{}, {shape, g.ints({0})});
  const ValueId n =
      g(Unsqueeze{}, {g(Gather{}, {shape, g.constant(Tensor::scalar<int64_t>(1))}), g.ints({0})});
  const ValueId twice = g(Binary{BinaryKind::Mul},
                          {g(Cast{DType::Int64}, {g(Cast{DType::Int32}, {n})}), g.number(2)});

  CHECK(g.typeOf(g(Reshape{}, {x, g(Concat{}, {batch, twice, g.ints({3})})})) ==
        "float32[batch, 2*n, 3]");
  CHECK(g.typeOf(g(Reshape{}, {x, g(Concat{}, {batch, g.ints({-1})})})) == "float32[batch, 6*n]");
  CHECK(g.typeOf(g(Range{}, {g.ints({-1}), twice, g.ints({1})})) == "int64[2*n+1]");
}

TEST_CASE("every binary operator on sizes gives what it gives unoptimised", "[graph]") {
  for (int kind = 0; kind <= static_cast<int>(BinaryKind::Xor); ++kind) {
    Sketch g;
    const ValueId n = g(ShapeOf{}, {g.input({Dim::named("n")})});
    const ValueId next = g(Binary{BinaryKind::Add}, {n, g.ints({1})});
    const ValueId twice = g(Binary{BinaryKind::Add}, {next, next});
    const ValueIds sizes{n, next, twice, g.ints({0}), g.ints({2})};
    ValueIds outputs;
    for (const ValueId a : sizes) {
      for (const ValueId b : sizes) {
        outputs.push_back(g(Binary{static_cast<BinaryKind>(kind)}, {a, b}));
      }
    }
    for (const Index size : {0, 1, 2, 5}) {
      CAPTURE(kind, size);
      CHECK(optimizationChanges(g.program(outputs), {Tensor::zeros(DType::Float32, {size})}) == "");
    }
  }
}

TEST_CASE("an error met while folding names its node", "[graph]") {
  Sketch g;
  const ValueId outside =
      g(Gather{}, {g.constant(Tensor::zeros(DType::Float32, {2})), g.ints({5})});
  CHECK(errorOf([&] { g.graph({outside}); }).starts_with("index: Gather node 'Gather_0'"));
}

TEST_CASE("contents that may have wrapped are not claimed", "[graph]") {
  Sketch g;
  const ValueId shape = g(ShapeOf{}, {g.input({Dim::named("n")})});
  const ValueId narrowed = g(Cast{DType::Int64}, {g(Cast{DType::UInt8}, {shape})});
  CHECK(g.typeOf(g(Expand{}, {g.input({1}), narrowed})) == "float32[0..255]");
}

TEST_CASE("a size is never -1, which decides the usual Where before an Expand", "[graph]") {
  Sketch g;
  const ValueId shape = g(ShapeOf{}, {g.input({Dim::named("n"), 4})});
  const ValueId isWildcard = g(Binary{BinaryKind::Equal}, {shape, g.number(-1)});
  const ValueId sizes = g(Where{}, {isWildcard, g.ints({1, 1}), shape});
  CHECK(g.typeOf(g(Expand{true}, {g.input({1}), sizes})) == "float32[n, 4]");
}

TEST_CASE("a contradiction fails when the node is added, and names it", "[graph]") {
  Sketch g;
  const ValueId x = g.input({Dim::bounded(2, 4)});
  const ValueId y = g.input({Dim::bounded(5, 9)});
  CHECK(errorOf([&] { g(Binary{}, {x, y}); }) ==
        "shape: Add node 'Add_0': shapes [2..4] and [5..9] do not broadcast on axis 0");
}

TEST_CASE("withInputs infers and folds again, plain numbers included", "[graph]") {
  Sketch g;
  const ValueId x = g.input({2, 3});
  const Graph graph = g.graph({g(ShapeOf{}, {x}), g(Binary{}, {x, g.number(0.1)})});
  CHECK(opsOf(graph) == "Add");

  const std::array retyped{Graph::Retyped{"x0", {DType::Float64, {Dim::named("n")}}}};
  Graph other = graph.withInputs(retyped);
  CHECK(opsOf(other) == "Shape Add");
  const std::vector<Tensor> outputs = runOn(other, {tensorOf(DType::Float64, {1}, {0})});
  CHECK(valuesOf(outputs[0]) == std::vector<double>{1});
  CHECK(valuesOf(outputs[1]) == std::vector<double>{0.1});
}

TEST_CASE("If gives what holds of both branches, and is inlined once decided", "[graph]") {
  const auto branch = [](const Op& op, const Ints& argument) {
    Sketch body;
    const ValueId captured = body.input(Type::unranked(DType::Float32));
    return body.program({body(op, {captured, body.ints(argument)})});
  };
  const Tensor pair = tensorOf(DType::Float32, {2}, {1, 2});
  Program program = branching(pair.type(), branch(Reshape{}, {2, 1}), branch(Expand{}, {3, 2}));
  Graph graph(program);
  CHECK(text(graph.outputTypes()[0]) == "float32[2..3, 1..2]");
  CHECK(runOn(graph, {pair, Tensor::scalar(Bool8::True)})[0].shape() == Extents{2, 1});
  CHECK(runOn(graph, {pair, Tensor::scalar(Bool8::False)})[0].shape() == Extents{3, 2});

  program.nodes[0].inputs[0] = program.addConstant("yes", Tensor::scalar(Bool8::True));
  CHECK(opsOf(Graph(program)) == "Reshape");

  SECTION("a branch that cannot run fails only if it is taken") {
    Graph risky(branching(pair.type(), branch(Reshape{}, {5}), branch(Expand{}, {3, 2})));
    CHECK(text(risky.outputTypes()[0]) == "float32[3, 2]");
    CHECK(runOn(risky, {pair, Tensor::scalar(Bool8::False)})[0].size() == 6);
    CHECK(errorOf([&] {
            runOn(risky, {pair, Tensor::scalar(Bool8::True)});
          }).find("cannot reshape") != std::string::npos);

    const std::array retyped{Graph::Retyped{"x0", {DType::Float32, {5}}}};
    Graph fitting = risky.withInputs(retyped);
    CHECK(runOn(fitting, {Tensor::zeros(DType::Float32, {5}), Tensor::scalar(Bool8::True)})[0]
              .size() == 5);
  }
}

}  // namespace stridewise::testing
