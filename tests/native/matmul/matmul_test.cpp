#include "ops/matmul/matmul.h"

#include "kernels/copy/convert.h"
#include "ops/quantized/integer_product.h"
#include "support/testing.h"

namespace stridewise::testing {
namespace {

/// Shapes that multiply, with batch axes that broadcast both ways.
std::pair<Extents, Extents> randomProductShapes(Random& random) {
  const Extents batch = random.shape(static_cast<size_t>(random.between(0, 2)), 1, 3);
  const auto stackOf = [&](Index rows, Index columns) {
    Extents shape(batch.begin() + random.between(0, std::ssize(batch)), batch.end());
    for (Index& size : shape) size = random.chance(0.3) ? 1 : size;
    shape.push_back(rows);
    shape.push_back(columns);
    return shape;
  };
  const Index depth = random.between(0, 19);
  return {stackOf(random.between(0, 5), depth), stackOf(depth, random.between(0, 19))};
}

/// In float64, for operands of rank 2 or more and zero points that broadcast to them.
Tensor naiveStackProduct(const Tensor& a, const Tensor& b, const Extents& shape,
                         const Tensor& aZero = Tensor::scalar(0),
                         const Tensor& bZero = Tensor::scalar(0)) {
  const size_t last = shape.size() - 1;
  Extents leftShape = shape;
  Extents rightShape = shape;
  leftShape[last] = rightShape[last - 1] = a.shape().back();
  const auto left = valuesOf(a.broadcastTo(leftShape));
  const auto leftZero = valuesOf(aZero.broadcastTo(leftShape));
  const auto right = valuesOf(b.broadcastTo(rightShape));
  const auto rightZero = valuesOf(bZero.broadcastTo(rightShape));
  std::vector<double> sums;
  forEachCoordinate(shape, [&](const Extents& at) {
    double& sum = sums.emplace_back();
    Extents i = at;
    Extents j = at;
    for (Index k = 0; k < leftShape[last]; ++k) {
      i[last] = j[last - 1] = k;
      const Index p = positionOf(leftShape, i);
      const Index q = positionOf(rightShape, j);
      sum += (left[p] - leftZero[p]) * (right[q] - rightZero[q]);
    }
  });
  return Tensor::of(shape, sums);
}

TEST_CASE("MatMul agrees with a naive product in every dtype and layout", "[matmul]") {
  Random random(1);
  for (int trial = 0; trial < 240; ++trial) {
    const DType dtype = kAllDTypes[trial % kAllDTypes.size()];
    const auto [left, right] = randomProductShapes(random);
    CAPTURE(trial, text(dtype, left, right));
    const Tensor a = random.tensor(dtype, left, -20, 20);
    const Tensor b = random.tensor(dtype, right, -20, 20);
    const Tensor actual = evaluate(MatMul{}, {random.relayout(a), random.relayout(b)});
    Tensor expected = naiveStackProduct(a, b, actual.shape());
    if (!isFloat(dtype)) expected = kernels::converted(expected, DType::Int64);
    REQUIRE(difference(actual, kernels::converted(expected, dtype), 2e-3) == "");
  }
}

TEST_CASE("MatMul drops the axis that it adds to a vector", "[matmul]") {
  const Tensor vector = tensorOf(DType::Float32, {2}, {1, 10});
  const Tensor stack = tensorOf(DType::Int32, {2, 2, 2}, {1, 2, 3, 4, 5, 6, 7, 8});
  CHECK(difference(evaluate(MatMul{}, {vector, vector}), Tensor::scalar(101.0F)) == "");
  CHECK(difference(evaluate(MatMul{}, {stack, vector}),
                   tensorOf(DType::Float32, {2, 2}, {21, 43, 65, 87}))
            .empty());
  CHECK(difference(evaluate(MatMul{}, {vector, stack}),
                   tensorOf(DType::Float32, {2, 2}, {31, 42, 75, 86}))
            .empty());
}

TEST_CASE("MatMul infers names and refuses what cannot multiply", "[matmul]") {
  const auto infer = [](const Dims& a, const Dims& b) {
    return inferred(MatMul{}, {{{DType::Float32, a}}, {{DType::Float32, b}}});
  };
  CHECK(infer({Dim::named("b"), 1, Dim::named("n"), 4}, {3, Dim::unknown(), 5}) ==
        "float32[b, 3, n, 5]");
  CHECK(errorOf([&] { infer({2, 3}, {4, 5}); }) ==
        "shape: cannot multiply float32[2, 3] by float32[4, 5]: the inner sizes 3 and 4 differ");
  CHECK(errorOf([&] { infer({}, {4}); }) ==
        "shape: cannot multiply float32[] by float32[4]: a scalar has no axis to sum over");
  CHECK(errorOf([&] { infer({2, 1, 3}, {4, 3, 1}); }).starts_with("shape: "));
}

TEST_CASE("MatMulInteger is exact for both signs and every form of zero point", "[matmul]") {
  Random random(2);
  for (int trial = 0; trial < 200; ++trial) {
    auto [left, right] = randomProductShapes(random);
    if (trial == 0) std::tie(left, right) = std::pair<Extents, Extents>{{3, 803}, {803, 35}};
    CAPTURE(trial, text(left, right));
    const auto operand = [&](const Extents& shape, size_t summedAxis) {
      const DType dtype = random.chance() ? DType::Int8 : DType::UInt8;
      const double low = dtype == DType::Int8 ? -128 : 0;
      Extents lines = shape;
      lines[summedAxis] = 1;
      return std::pair{random.tensor(dtype, shape, low, low + 256),
                       random.tensor(dtype, random.chance() ? lines : Extents{}, low, low + 256)};
    };
    const auto [a, aZero] = operand(left, left.size() - 1);
    const auto [b, bZero] = operand(right, right.size() - 2);
    const Tensor actual = evaluate(
        MatMulInteger{},
        {random.relayout(a), random.relayout(b), random.relayout(aZero), random.relayout(bZero)});
    const Tensor expected = naiveStackProduct(a, b, actual.shape(), aZero, bZero);
    REQUIRE(difference(actual, kernels::converted(expected, DType::Int32)) == "");
  }
}

TEST_CASE("MatMulInteger reads a vector of zero points along rows of A and columns of B",
          "[matmul]") {
  const Tensor a = tensorOf(DType::UInt8, {2, 2}, {1, 2, 3, 4});
  const Tensor zero = tensorOf(DType::UInt8, {2}, {1, 3});
  CHECK(valuesOf(evaluate(MatMulInteger{}, {a, a, zero})) == std::vector<double>{3, 4, 3, 4});
  CHECK(valuesOf(evaluate(MatMulInteger{}, {a, a, {}, zero})) == std::vector<double>{4, 1, 8, 1});
  CHECK(errorOf([&] { evaluate(MatMulInteger{}, {a, a, a}); }).starts_with("shape: "));
}

}  // namespace
}  // namespace stridewise::testing
