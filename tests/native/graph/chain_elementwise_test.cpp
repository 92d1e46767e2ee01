#include "graph/optimize/passes/chain_elementwise.h"

#include "graph/run/plan.h"
#include "ops/elementwise/cast.h"
#include "ops/elementwise/elementwise.h"
#include "ops/layout/reshape.h"
#include "support/graphs.h"
#include "support/threads.h"

namespace stridewise::testing {
namespace {

std::string opsAfterChaining(Program program) {
  chainElementwise(program);
  std::string names;
  for (const Node& node : program.nodes) names += text(names.empty() ? "" : " ", node.op.name());
  return names;
}

/// For a program with two outputs.
std::string chainingChanges(const Program& plain, const std::vector<Tensor>& feeds) {
  Program chained = plain;
  chainElementwise(chained);
  const std::vector<Tensor> expected = Plan(plain, false).run(feeds);
  const std::vector<Tensor> actual = Plan(chained, false).run(feeds);
  return difference(actual[0], expected[0]) + difference(actual[1], expected[1]);
}

TEST_CASE("a node joins the chain that holds all of its readers", "[chain]") {
  Sketch s;
  const ValueId x = s.input({4, 8});
  const ValueId shared = s(Unary{UnaryKind::Exp}, {x});
  const ValueId y = s(Binary{BinaryKind::Mul}, {shared, s(Unary{UnaryKind::Tanh}, {shared})});
  CHECK(opsAfterChaining(s.program({y})) == "ElementwiseChain");
  CHECK(opsAfterChaining(s.program({y, shared})) == "Exp ElementwiseChain");
  const ValueId turned = s(Transpose{}, {shared});
  CHECK(opsAfterChaining(s.program({y, turned})) == "Exp ElementwiseChain Transpose");
}

TEST_CASE("what may be broadcast, or is able to fail stays out of chains", "[chain]") {
  const auto opsOfPair = [](const Type& left, const Type& right, BinaryKind kind) {
    Sketch s;
    const ValueId negated = s(Unary{UnaryKind::Neg}, {s.input(left)});
    return opsAfterChaining(s.program({s(Binary{kind}, {negated, s.input(right)})}));
  };
  const Type row{DType::Int32, {8}};
  const Type open{DType::Int32, {Dim::named("n")}};
  CHECK(opsOfPair(row, row, BinaryKind::Add) == "ElementwiseChain");
  CHECK(opsOfPair(row, {DType::Int32, {4, 8}}, BinaryKind::Add) == "Neg Add");
  CHECK(opsOfPair(open, open, BinaryKind::Add) == "ElementwiseChain");
  CHECK(opsOfPair(open, {DType::Int32, {Dim::named("m")}}, BinaryKind::Add) == "Neg Add");
  CHECK(opsOfPair(row, row, BinaryKind::Pow) == "Neg Pow");
}

TEST_CASE("random chains give the results of their nodes exactly", "[chain]") {
  Random random(1);
  constexpr std::array kUnary{UnaryKind::Abs, UnaryKind::Floor, UnaryKind::Tanh, UnaryKind::IsNaN};
  constexpr std::array kBinary{BinaryKind::Add, BinaryKind::Mul,     BinaryKind::Div,
                               BinaryKind::Max, BinaryKind::Greater, BinaryKind::Xor};
  for (int trial = 0; trial < 150; ++trial) {
    const Extents shape{random.between(1, 4), random.pick(std::array{1, 3, 17, 64, 700})};
    Sketch s;
    std::vector<Tensor> feeds;
    std::vector<ValueId> values;
    for (Index left = random.between(1, 12); left > 0; --left) {
      Extents own = shape;
      for (Index& size : own) size = random.chance(0.2) ? 1 : size;
      feeds.push_back(random.relayout(random.tensor(random.pick(kAllDTypes), own, -3, 3)));
      values.push_back(s.input(feeds.back().type()));
    }
    for (Index left = random.between(2, 45); left > 0; --left) {
      const ValueId last = values.back();
      const ValueId other = random.pick(values);
      switch (random.between(0, 5)) {
        case 0:
          values.push_back(s(Unary{random.pick(kUnary)}, {last}));
          break;
        case 1:
          values.push_back(s(Cast{random.pick(kAllDTypes)}, {last}));
          break;
        case 2:
          values.push_back(s(Clip{}, {last, random.chance() ? other : kNoValue, s.number(2)}));
          break;
        default:
          values.push_back(s(Binary{random.pick(kBinary)}, {other, last}));
      }
    }
    CAPTURE(trial);
    REQUIRE(chainingChanges(s.program({values.back(), random.pick(values)}), feeds) == "");
  }
}

TEST_CASE("float32 chains that stay in registers give the same results", "[chain]") {
  Random random(2);
  constexpr std::array kUnary{UnaryKind::Neg, UnaryKind::Abs, UnaryKind::Relu, UnaryKind::Sqrt,
                              UnaryKind::Round};
  constexpr std::array kBinary{BinaryKind::Add, BinaryKind::Sub, BinaryKind::Mul,
                               BinaryKind::Div, BinaryKind::Max, BinaryKind::Min};
  for (int trial = 0; trial < 400; ++trial) {
    const Extents shape{random.between(1, 3), random.pick(std::array{31, 32, 33, 211, 1100})};
    Sketch s;
    std::vector<Tensor> feeds;
    std::vector<ValueId> values;
    for (const Extents& own : {Extents{}, {shape[1]}, {shape[0], 1}, shape, shape}) {
      Tensor feed = random.tensor(DType::Float32, own, -3, 3);
      if (own == shape && random.chance(0.3)) feed = feed.narrowed(1, 0, 1).broadcastTo(shape);
      feeds.push_back(feed);
      values.push_back(s.input(feed.type()));
    }
    for (Index left = random.between(2, 12); left > 0; --left) {
      ValueIds pair{random.chance(0.8) ? values.back() : random.pick(values), random.pick(values)};
      if (random.chance(0.3)) std::swap(pair[0], pair[1]);
      values.push_back(random.chance(0.3) ? s(Unary{random.pick(kUnary)}, {pair[0]})
                                          : s(Binary{random.pick(kBinary)}, pair));
    }
    CAPTURE(trial);
    REQUIRE(chainingChanges(s.program({values.back(), values[0]}), feeds) == "");
  }
}

TEST_CASE("a chain needs its output and a small scratch", "[chain]") {
  constexpr Index kCount = 1 << 18;
  const SharedByThreads alone(1);
  Sketch s;
  const ValueId x = s.input({kCount});
  ValueId sum = x;
  for (int i = 0; i < 5; ++i) {
    sum = s(Binary{BinaryKind::Add}, {sum, s(Binary{BinaryKind::Mul}, {x, s.number(i + 2)})});
  }
  Graph graph = s.graph({sum});
  const std::vector feeds{Tensor::zeros(DType::Float32, {kCount})};
  const size_t before = Storage::liveBytes();
  Storage::takePeakBytes();
  runOn(graph, feeds);
  CHECK(Storage::takePeakBytes() - before < kCount * sizeof(float) + 32768);
}

}  // namespace
}  // namespace stridewise::testing
