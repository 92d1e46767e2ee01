#include "ops/sort/sort.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/copy/convert.h"
#include "support/lines.h"

namespace stridewise::testing {
namespace {

Line naiveOrder(const Line& line, bool descending) {
  Line order(line.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](double i, double j) {
    const double a = line[static_cast<size_t>(descending ? j : i)];
    const double b = line[static_cast<size_t>(descending ? i : j)];
    return a < b || (std::isnan(b) && !std::isnan(a));
  });
  return order;
}

void checkSorted(const Tensor& x, size_t axis, bool descending, const Tensor& values,
                 const Tensor& positions) {
  const Index count = values.dim(axis);
  const Tensor order =
      mapLines(x, axis, count, [&](const Line& line) { return naiveOrder(line, descending); });
  const Tensor sorted = mapLines(x, axis, count, [&](const Line& line) {
    Line result = naiveOrder(line, descending);
    for (double& entry : result) entry = line[static_cast<size_t>(entry)];
    return result;
  });
  INFO(text(count, " of ", x.type(), " along ", axis));
  REQUIRE(difference(values, kernels::converted(sorted, x.dtype())) == "");
  REQUIRE(valuesOf(positions) == valuesOf(order));
}

void checkTopK(const Tensor& x, size_t axis, int64_t k, bool largest,
               DType positions = DType::Int32) {
  const Tensors top =
      evaluateAll(TopK{static_cast<int64_t>(axis), largest, positions}, {x, Tensor::scalar(k)});
  REQUIRE(top[0].dim(axis) == k);
  checkSorted(x, axis, largest, top[0], top[1]);
}

}  // namespace

TEST_CASE("sort and topk match a stable sort", "[sort]") {
  Random random(1);
  for (const auto& [shape, axis] : lineLayouts(random)) {
    for (const DType dtype : {DType::Float32, random.pick(kAllDTypes)}) {
      const double limit = random.chance() ? 4 : 1e9;
      const Tensor dense = random.tensor(dtype, shape, -limit, limit);
      const Tensor x = random.chance() ? random.relayout(dense) : dense;
      const bool descending = random.chance();
      const auto along = static_cast<int64_t>(axis);
      checkSorted(x, axis, descending, evaluate(Sort{along, descending}, {x}),
                  evaluate(Sort{along, descending, true}, {x}));
      checkTopK(x, axis, random.between(0, std::min<Index>(shape[axis], 60)), random.chance(),
                random.chance() ? DType::Int32 : DType::Int64);
    }
  }
}

TEST_CASE("topk orders special values and ties in every dtype", "[sort]") {
  Random random(2);
  const double inf = std::numeric_limits<double>::infinity();
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const std::array special{nan, -nan, inf, -inf, 0.0, -0.0, 1.0, -1.0, 1e-40};
  for (const DType dtype : kAllDTypes) {
    Line values(300);
    for (double& value : values) value = random.pick(special);
    const Line mixed = values;
    std::iota(values.begin(), values.end(), -150);
    for (const Line& line : {mixed, values, Line(300, nan)}) {
      for (const int64_t k : {1, 7, 100, 130, 200, 300}) {
        checkTopK(tensorOf(dtype, {300}, line), 0, k, true);
        checkTopK(tensorOf(dtype, {300}, line), 0, k, false);
      }
    }
  }
  const Tensor zeros = evaluate(Sort{}, {Tensor::of<float>({2}, {0.0F, -0.0F})});
  CHECK(std::signbit(zeros.element<float>(1)));
}

TEST_CASE("topk infers its size and checks k", "[sort]") {
  const Operand x{{DType::Float32, {Dim::named("n"), 10}}};
  const Type scalar{DType::Int64, {}};
  const Dims named{Dim::named("k")};
  CHECK(inferred(TopK{}, {x, {scalar}}) == "float32[n, 0..10]; int32[n, 0..10]");
  CHECK(inferred(TopK{}, {x, {scalar, nullptr, &named}}) == "float32[n, k]; int32[n, k]");
  const auto errorFor = [](int64_t k) {
    return errorOf([&] { evaluate(TopK{}, {Tensor::zeros(DType::Int8, {3}), Tensor::scalar(k)}); });
  };
  CHECK(errorFor(4) == "shape: k is 4, but axis 0 has size 3");
  CHECK(errorFor(-1) == "value: k must not be negative, but is -1");
}

}  // namespace stridewise::testing
