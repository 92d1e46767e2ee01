#include "ops/elementwise/elementwise.h"
#include "ops/indexing/gather.h"
#include "ops/indexing/nonzero.h"
#include "ops/layout/reshape.h"
#include "ops/layout/slice.h"
#include "support/graphs.h"

namespace stridewise::testing {

TEST_CASE("feeds are checked against what was declared", "[graph]") {
  Sketch g;
  const ValueId a = g.input({Dim::named("n"), Dim::bounded(1, 4)});
  g.input({Dim::named("n"), 2});
  Graph graph = g.graph({a});
  const auto errorFor = [&](const Extents& first, const Extents& second,
                            DType dtype = DType::Float32) {
    return errorOf([&] {
      runOn(graph, {Tensor::zeros(dtype, first), Tensor::zeros(DType::Float32, second)});
    });
  };
  CHECK(errorFor({3, 4}, {3, 2}) == "no error");
  CHECK(errorFor({3, 4}, {3, 2}, DType::Int8) ==
        "dtype: input 'x0' must be float32[n, 1..4], not int8[3, 4]");
  CHECK(errorFor({3}, {3, 2}) == "shape: input 'x0' must be float32[n, 1..4], not float32[3]");
  CHECK(errorFor({3, 5}, {3, 2}).ends_with("axis 1 is 5, not 1..4"));
  CHECK(errorFor({3, 4}, {3, 1}).ends_with("axis 1 is 1, not 2"));
  CHECK(errorFor({3, 4}, {1, 2}).ends_with("axis 0 is 1, but n is 3 in input 'x0'"));

  const std::array wrong{Feed{"z", Tensor::scalar(1.0F)}};
  CHECK(errorOf([&] { graph.run(wrong); }) ==
        "value: missing inputs [x0, x1]; unknown inputs [z]; the inputs are [x0, x1]");
}

TEST_CASE("outputs share storage with nothing", "[graph]") {
  Sketch g;
  const ValueId x = g.input({2, 2});
  const Tensor weights = tensorOf(DType::Float32, {2}, {5, 6});
  const ValueId negated = g(Unary{UnaryKind::Neg}, {x});
  Graph graph = g.graph({x, g.constant(weights), negated, negated, g(Transpose{}, {negated})});
  for (const Tensor& output : runOn(graph, {tensorOf(DType::Float32, {2, 2}, {1, 2, 3, 4})})) {
    CHECK(output.storage().isUnique());
    CHECK(output.isContiguous());
  }
}

TEST_CASE("work in place spares feeds, constants and values that a view still shows", "[graph]") {
  for (const bool optimize : {false, true}) {
    Sketch g;
    const ValueId x = g.input({4});
    const ValueId kept = g(Binary{}, {g.constant(tensorOf(DType::Float32, {4}, {1, 1, 1, 1})), x});
    const ValueId flipped = g(Flip{}, {kept});
    const ValueId y = g(Binary{BinaryKind::Sub}, {g(Unary{UnaryKind::Neg}, {kept}), flipped});
    Graph graph = g.graph({y}, optimize);
    const Tensor feed = tensorOf(DType::Float32, {4}, {0, 1, 2, 4});
    const Tensor first = runOn(graph, {feed})[0];
    CHECK(valuesOf(runOn(graph, {feed})[0]) == std::vector<double>{-6, -5, -5, -6});
    CHECK(valuesOf(first) == std::vector<double>{-6, -5, -5, -6});
    CHECK(valuesOf(feed) == std::vector<double>{0, 1, 2, 4});
  }
}

TEST_CASE("a chain of elementwise operators needs its output and a small scratch", "[graph]") {
  for (const bool optimize : {false, true}) {
    Sketch g;
    ValueId value = g.input({Dim::named("n")});
    for (int i = 0; i < 5; ++i)
      value = g(Unary{UnaryKind::Abs}, {g(Binary{}, {value, g.number(i)})});
    Graph graph = g.graph({value}, optimize);
    const Tensor feed = Tensor::zeros(DType::Float32, {1 << 18});
    const size_t before = Storage::liveBytes();
    Storage::takePeakBytes();
    CHECK(runOn(graph, {feed})[0].element<double>(77) == 10);
    CHECK(Storage::takePeakBytes() - before < feed.storage().bytes() + 65536);
  }
}

TEST_CASE("sizes that depend on data are worked out in each run", "[graph]") {
  Sketch g;
  const ValueId x = g.input({4});
  const ValueId y = g(Unary{UnaryKind::Neg}, {g(Gather{}, {x, g(NonZero{true}, {x})})});
  CHECK(g.typeOf(y) == "float32[0..4]");
  Graph graph = g.graph({y});
  CHECK(valuesOf(runOn(graph, {tensorOf(DType::Float32, {4}, {0, 2, 0, 3})})[0]) ==
        std::vector<double>{-2, -3});
  CHECK(runOn(graph, {Tensor::zeros(DType::Float32, {4})})[0].size() == 0);
}

TEST_CASE("an error in a run names the node and frees everything", "[graph]") {
  Sketch g;
  const ValueId x = g(Unary{UnaryKind::Neg}, {g.input({3})});
  Graph graph = g.graph({g(Gather{}, {x, g.input({1}, DType::Int64)})});
  const std::vector feeds{Tensor::zeros(DType::Float32, {3}), Tensor::ofInts({3})};
  const size_t before = Storage::liveBytes();
  CHECK(errorOf([&] { runOn(graph, feeds); }).starts_with("index: Gather node 'Gather_1': "));
  CHECK(Storage::liveBytes() == before);
}

}  // namespace stridewise::testing
