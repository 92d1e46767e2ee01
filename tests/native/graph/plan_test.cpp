#include "graph/ir/rebuild.h"
#include "ops/elementwise/elementwise.h"
#include "ops/layout/concat.h"
#include "ops/layout/reshape.h"
#include "ops/layout/shape_of.h"
#include "ops/layout/squeeze.h"
#include "support/graphs.h"

namespace stridewise::testing {
namespace {

/// Layers that each reshape by computed sizes, as a transformer's do.
Program reshapingLayers(const Type& type) {
  Sketch g;
  ValueId x = g.input(type);
  for (int layer = 0; layer < 20; ++layer) {
    const ValueId heads = g(Concat{}, {g(ShapeOf{0, 1}, {x}), g.ints({2, 2})});
    const ValueId swapped = g(Transpose{Ints{0, 2, 1}}, {g(Reshape{}, {x, heads})});
    x = g(Binary{}, {g(Reshape{}, {swapped, g(ShapeOf{}, {x})}), g.number(1)});
  }
  return g.program({x});
}

size_t rebuildsOverGrowingShapes(Graph& graph, const std::vector<Tensor>& otherFeeds = {}) {
  const size_t before = rebuildCount();
  for (Index rows = 1; rows <= 50; ++rows) {
    std::vector<Tensor> feeds{Tensor::zeros(DType::Float32, {rows, 4})};
    feeds.insert(feeds.end(), otherFeeds.begin(), otherFeeds.end());
    CHECK(valuesOf(runOn(graph, feeds)[0]) ==
          std::vector<double>(static_cast<size_t>(rows) * 4, 20));
  }
  return rebuildCount() - before;
}

}  // namespace

TEST_CASE("one plan serves growing shapes", "[graph]") {
  const Type rows{DType::Float32, {Dim::named("n"), 4}};
  const Type anyRank = Type::unranked(DType::Float32);
  for (const bool optimize : {true, false}) {
    Graph named(reshapingLayers(rows), optimize);
    CHECK(rebuildsOverGrowingShapes(named) == (optimize ? 0 : 1));
    Graph unranked(reshapingLayers(anyRank), optimize);
    CHECK(rebuildsOverGrowingShapes(unranked) == 1);
    Graph nested(branching(rows, reshapingLayers(anyRank), reshapingLayers(anyRank)), optimize);
    CHECK(rebuildsOverGrowingShapes(nested, {Tensor::scalar(Bool8::True)}) == (optimize ? 0 : 3));
  }
}

TEST_CASE("a plan that cannot know a rank is specialised once a shape recurs", "[graph]") {
  Sketch g;
  Graph graph =
      g.graph({g(Unary{UnaryKind::Neg}, {g(Squeeze{}, {g.input({Dim::named("n"), 4})})})});
  const size_t before = rebuildCount();
  for (Index rows = 1; rows <= 50; ++rows) runOn(graph, {Tensor::zeros(DType::Float32, {rows, 4})});
  CHECK(rebuildCount() == before);
  for (int run = 0; run < 20; ++run) {
    CHECK(runOn(graph, {Tensor::zeros(DType::Float32, {1, 4})})[0].shape() == Extents{4});
  }
  CHECK(rebuildCount() == before + 1);
}

TEST_CASE("steps that share an inference still check their own feeds", "[graph]") {
  Sketch g;
  const ValueId x = g.input({Dim::named("n")});
  const ValueId sizes = g.input({2}, DType::Int64);
  Graph graph = g.graph({g(Reshape{}, {x, sizes}), g(Reshape{}, {x, g.input({2}, DType::Int64)})});
  const Tensor six = Tensor::zeros(DType::Float32, {6});
  for (int run = 0; run < 2; ++run) {
    const std::vector<Tensor> outputs =
        runOn(graph, {six, Tensor::ofInts({2, 3}), Tensor::ofInts({3, 2})});
    CHECK(outputs[0].shape() == Extents{2, 3});
    CHECK(outputs[1].shape() == Extents{3, 2});
    CHECK(errorOf([&] {
            runOn(graph, {six, Tensor::ofInts({2, 3}), Tensor::ofInts({4, 2})});
          }).starts_with("shape: Reshape"));
  }
}

}  // namespace stridewise::testing
