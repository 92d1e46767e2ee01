#include "ops/image/nms.h"

#include <cmath>
#include <numeric>

#include "support/testing.h"

namespace stridewise::testing {
namespace {

/// For boxes whose corners are in either order.
std::vector<double> naiveSuppression(const std::vector<float>& boxes,
                                     const std::vector<float>& scores,
                                     const std::vector<double>& classes, size_t most) {
  const auto side = [&](size_t a, size_t b, size_t axis) {
    const auto [lowA, highA] = std::minmax(boxes[4 * a + axis], boxes[4 * a + axis + 2]);
    const auto [lowB, highB] = std::minmax(boxes[4 * b + axis], boxes[4 * b + axis + 2]);
    return std::max(std::min(highA, highB) - std::max(lowA, lowB), 0.0F);
  };
  const auto shared = [&](size_t a, size_t b) { return side(a, b, 0) * side(a, b, 1); };
  std::vector<size_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return scores[i]; });
  std::vector<size_t> kept;
  for (const size_t i : order) {
    const bool isCovered = std::ranges::any_of(kept, [&](size_t k) {
      return classes[i] == classes[k] &&
             shared(i, k) / (shared(i, i) + shared(k, k) - shared(i, k)) > 0.25F;
    });
    if (!isCovered && scores[i] > -3 && kept.size() < most) kept.push_back(i);
  }
  return {kept.begin(), kept.end()};
}

TEST_CASE("suppression matches a naive loop, with ties, classes and flat boxes", "[nms]") {
  Random random(1);
  for (Index count = 0; count < 80; ++count) {
    const Tensor boxes = random.relayout(random.tensor(DType::Int32, {count, 4}, -5, 5));
    const Tensor scores = random.relayout(random.tensor(DType::Int8, {count}, -5, 5));
    const Tensor classes = random.tensor(DType::Int64, {count}, 0, 2);
    const int64_t most = random.between(0, 60);
    const Tensor kept = evaluate(NonMaxSuppression{false, DType::Int32},
                                 {boxes, scores, Tensor::scalar(most), Tensor::scalar(0.25F),
                                  Tensor::scalar(-3.0F), classes});
    REQUIRE(valuesOf(kept) == naiveSuppression(valuesOf<float>(boxes), valuesOf<float>(scores),
                                               valuesOf(classes), most));
  }
}

TEST_CASE("ONNX's form lists batch, class and box, and skips NaN scores", "[nms]") {
  const Tensor boxes =
      tensorOf(DType::Float32, {2, 2, 4}, {0, 0, 2, 2, 0, 0, 2, 2, 0, 0, 2, 2, 9, 9, 2, 2});
  const Tensor scores = tensorOf(DType::Float32, {2, 2, 2}, {1, 2, NAN, -INFINITY, 1, 2, NAN, NAN});
  const Tensor kept = evaluate(NonMaxSuppression{true}, {boxes, scores, Tensor::ofInts({9})});
  CHECK(difference(kept, tensorOf(DType::Int64, {4, 3}, {0, 0, 1, 0, 1, 1, 1, 0, 1, 1, 0, 0})) ==
        "");
  CHECK(evaluate(NonMaxSuppression{}, {boxes, scores}).shape() == Extents{0, 3});
}

TEST_CASE("the count of boxes kept is a bounded dimension", "[nms]") {
  const Tensor most = Tensor::ofInts({5});
  const Operand boxes{{DType::Float32, {2, Dim::named("n"), 4}}};
  const Operand scores{{DType::Float32, {2, 3, Dim::named("n")}}};
  CHECK(inferred(NonMaxSuppression{}, {boxes, scores, {most.type(), &most}}) == "int64[0..30, 3]");
  CHECK(
      errorOf([&] { inferred(NonMaxSuppression{}, {boxes, {{DType::Float32, {1, 3, 7}}}}); }) ==
      "shape: boxes [2, n, 4] and scores [1, 3, 7] must be [batch, n, 4] and [batch, classes, n]");
}

}  // namespace
}  // namespace stridewise::testing
