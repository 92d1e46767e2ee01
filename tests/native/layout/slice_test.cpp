#include "ops/layout/slice.h"

#include "support/testing.h"

namespace stridewise::testing {
namespace {

/// An int64 vector in a graph, with these contents.
Operand listHolding(const Dims& contents) {
  return {{DType::Int64, {static_cast<int64_t>(contents.size())}}, nullptr, &contents};
}

}  // namespace

TEST_CASE("a strict slice is a view of the elements it names", "[slice]") {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const Extents shape = random.shape(static_cast<size_t>(trial % 4), 0, 7);
    const Tensor x = random.relayout(random.tensor(random.pick(kAllDTypes), shape));
    StrictSlice op{{}, {}, Ints()};
    Extents sizes;
    for (const Index size : shape) {
      op.lower.push_back(random.between(0, size / 2));
      op.upper.push_back(random.between(size / 2, size));
      op.strides->push_back(random.chance(0.1) ? INT64_MAX : random.between(1, 3));
      sizes.push_back(ceilDiv(op.upper.back() - op.lower.back(), op.strides->back()));
    }
    std::vector<double> values;
    forEachCoordinate(sizes, [&](Extents at) {
      for (size_t i = 0; i < at.size(); ++i) at[i] = op.lower[i] + at[i] * (*op.strides)[i];
      values.push_back(x.element<double>(positionOf(shape, at)));
    });
    const Tensor result = evaluate(op, {x});
    REQUIRE(result.storage() == x.storage());
    REQUIRE(difference(result, tensorOf(x.dtype(), sizes, values)) == "");
  }
}

TEST_CASE("a strict slice has a static shape, or fails at once", "[slice]") {
  const StrictSlice op{{1, 0}, {6, 9}, Ints{2, 1}};
  CHECK(inferred(op, {{Type::unranked(DType::Int8)}}) == "int8[3, 9]");
  CHECK(inferred(op, {{{DType::Int8, {Dim::named("n"), Dim::bounded(1, 9)}}}}) == "int8[3, 9]");
  const auto reason = [](const StrictSlice& slice) {
    const std::string error =
        errorOf([&] { inferred(slice, {{{DType::Int8, {Dim::bounded(1, 8)}}}}); });
    return error.substr(error.rfind(": ") + 2);
  };
  CHECK(reason({{0}, {9}, {}}) == "axis 0 needs 0 <= lower <= upper <= 1..8");
  CHECK(reason({{-1}, {1}, {}}) == reason({{2}, {1}, {}}));
  CHECK(reason({{2}, {1}, {}}) == "axis 0 needs 0 <= lower <= upper <= 1..8");
  CHECK(reason({{0}, {1}, Ints{0}}) == "axis 0 needs a positive stride");
  CHECK(reason(op) == "each list needs 1 numbers");
}

TEST_CASE("ONNX's slice clamps a backward start to the first element", "[slice]") {
  const auto backward = [](int64_t start, int64_t end) {
    return valuesOf(evaluate(
        Slice{}, {tensorOf(DType::Float32, {5}, {10, 20, 30, 40, 50}), Tensor::ofInts({start}),
                  Tensor::ofInts({end}), Tensor(), Tensor::ofInts({-1})}));
  };
  CHECK(backward(3, INT64_MAX) == std::vector<double>{40, 30, 20, 10});
  CHECK(backward(3, INT64_MAX - 1).empty());
  CHECK(backward(3, INT64_MIN) == std::vector<double>{40, 30, 20, 10});
  CHECK(backward(-99, INT64_MIN) == std::vector<double>{10});
}

TEST_CASE("ONNX's slice keeps names", "[slice]") {
  const Dim length = Dim::named("length");
  const Dims zero{0};
  const Dims one{1};
  const Dims upToLength{length};
  const Dims toTheEnd{INT64_MAX};
  const auto sliced = [&](const Dim& size, const Operand& end) {
    const std::array operands{Operand{{DType::Int64, {1, size}}}, listHolding(zero), end,
                              listHolding(one)};
    const std::array pointers{&operands[0], &operands[1], &operands[2], &operands[3]};
    return Slice::infer(pointers).front().dims[1];
  };
  CHECK(broadcastDim(sliced(512, listHolding(upToLength)), length) == length);
  CHECK(sliced(length, listHolding(toTheEnd)) == length);
  CHECK(sliced(length + 1, listHolding(upToLength)) == length);
  CHECK(text(sliced(512, {{DType::Int32, {1}}})) == "0..512");

  const Operand x{{DType::Int8, {3, 4}}};
  const Operand fed{{DType::Int64, {1}}};
  CHECK(inferred(Slice{}, {x, fed, fed}) == "int8[0..3, 4]");
  CHECK(inferred(Slice{}, {x, fed, fed, fed}) == "int8[0..3, 0..4]");
  CHECK(errorOf([&] { inferred(Slice{}, {x, fed, fed, listHolding(one), listHolding(zero)}); }) ==
        "index: the step on axis 1 cannot be 0");
  CHECK(errorOf([&] { inferred(Slice{}, {x, fed, {{DType::Int64, {2}}}}); }) ==
        "shape: shapes [1] and [2] differ on axis 0: 1 and 2");
}

}  // namespace stridewise::testing
