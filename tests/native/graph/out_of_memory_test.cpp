#include "onnx/import/import.h"
#include "ops/conv/conv.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/select.h"
#include "ops/indexing/at.h"
#include "ops/indexing/gather.h"
#include "ops/indexing/nonzero.h"
#include "ops/indexing/scatter.h"
#include "ops/layout/concat.h"
#include "ops/layout/reshape.h"
#include "ops/layout/shape_of.h"
#include "ops/matmul/matmul.h"
#include "ops/norm/normalization.h"
#include "ops/reduce/reduce.h"
#include "ops/sort/sort.h"
#include "support/failing_allocator.h"
#include "support/graphs.h"
#include "support/sample_model.h"

namespace stridewise::testing {
namespace {

/// Whether `action` got past the failure, or never reached it.
template <class Action>
bool survives(int64_t allowed, bool staysExhausted, const Action& action, bool& reached) {
  AllocationFailure failure(allowed, staysExhausted);
  bool finished = false;
  try {
    action();
    finished = true;
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the bindings report it.
  } catch (const Error& error) {
    if (error.code() != ErrorCode::Memory) throw;
  }
  reached = failure.happened();
  return finished;
}

/// Fails each allocation of `action` in turn. The only error may be one of memory, nothing may
/// leak, and whenever it finishes, its result must be the usual one.
void failEachAllocation(const std::function<Tensor()>& action) {
  const Tensor expected = action();
  for (const bool staysExhausted : {false, true}) {
    int64_t failures = 0;
    for (bool reached = true; reached; ++failures) {
      const int64_t before = liveAllocations();
      Tensor result;
      const bool finished = survives(failures, staysExhausted, [&] { result = action(); }, reached);
      const bool right = finished ? difference(result, expected).empty() : reached;
      result = Tensor();
      const int64_t leaked = liveAllocations() - before;
      if (!right || leaked != 0)
        FAIL(text("allocation ", failures, ": right ", right, ", leaked ", leaked));
    }
    CHECK(failures > 1);
  }
}

}  // namespace

TEST_CASE("eager calls fail cleanly at every allocation", "[memory]") {
  Random random(6);
  const Tensor x = random.relayout(random.tensor(DType::Float32, {2, 9, 9}));
  const Tensor half = random.tensor(DType::Float16, {9, 9});
  const Tensor mask = random.tensor(DType::Bool, {2, 9, 9});
  const Tensor indices = random.tensor(DType::Int32, {2, 9, 9}, -2, 1);
  const auto check = [](const Op& op, std::initializer_list<Tensor> inputs) {
    INFO(op.name());
    failEachAllocation([&] { return evaluate(op, inputs); });
  };
  check(GatherElements{1}, {x, indices});
  check(ScatterElements{1}, {x, indices, x});
  check(Reduce{Reduction::Mean}, {x, Tensor::ofInts({0, 2})});
  check(Where{}, {mask, x, half});
  check(Binary{BinaryKind::Pow}, {half, indices});
  check(MatMul{}, {x, half});
  check(Concat{1}, {x, indices, mask, x, x});
  check(Softmax{1}, {x});
  check(TopK{1}, {x, Tensor::ofInts({3})});
  check(Sort{0}, {half});
  check(NonZero{}, {mask});
  check(Reshape{}, {x, Tensor::ofInts({1, 1, 1, 1, 1, 1, 1, -1})});
  failEachAllocation([&] { return evaluate(At{IndexItems("[1, 0], ::2, [0, 8]")}, {x}); });
}

TEST_CASE("an assignment that runs out of memory changes nothing", "[memory]") {
  const Op assign = Assign{IndexItems("[2, 1, 0]")};
  int64_t failures = 0;
  for (bool reached = true; reached; ++failures) {
    const Tensor x = tensorOf(DType::Int32, {3}, {1, 2, 3});
    const bool finished = survives(failures, false, [&] { evaluateAll(assign, {x, x}); }, reached);
    CHECK(valuesOf(x) == (finished ? std::vector<double>{3, 2, 1} : std::vector<double>{1, 2, 3}));
  }
  CHECK(failures > 1);
}

TEST_CASE("building and running a graph fail cleanly at every allocation", "[memory]") {
  Random random(7);
  const Tensor weights = random.tensor(DType::Float32, {4, 3, 3, 3});
  const Tensor feed = random.tensor(DType::Float32, {1, 3, 5, 5});
  failEachAllocation([&] {
    Sketch g;
    const ValueId x = g.input({1, 3, Dim::named("n"), 5});
    const ValueId features = g(Unary{UnaryKind::Relu}, {g(Conv{}, {x, g.constant(weights)})});
    const ValueId shifted = g(Unary{UnaryKind::Abs}, {g(Binary{}, {features, g.number(1)})});
    const ValueId sizes = g(Concat{}, {g(ShapeOf{2, 3}, {shifted}), g.ints({-1})});
    Graph graph = g.graph({g(Reshape{}, {shifted, sizes})});
    return runOn(graph, {feed})[0];
  });
}

TEST_CASE("loading a model fails cleanly at every allocation, and so does a run", "[memory]") {
  const std::string file = sampleModel();
  const std::vector feeds{tensorOf(DType::Float32, {2, 2}, {1, 2, 3, 4}),
                          Tensor::scalar(Bool8::True)};
  const auto load = [&] {
    onnx::ModelBytes files(file);
    return onnx::loadModel(files);
  };
  failEachAllocation([&] {
    Graph graph = load();
    return runOn(graph, feeds)[0];
  });

  // The same graph works after a run that failed, whether or not that left a plan behind.
  int64_t failures = 0;
  for (bool reached = true; reached; ++failures) {
    Graph graph = load();
    survives(failures, false, [&] { runOn(graph, feeds); }, reached);
    REQUIRE(runOn(graph, feeds)[0].element<double>(0) == 7);
  }
}

}  // namespace stridewise::testing
