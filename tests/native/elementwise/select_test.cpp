#include "ops/elementwise/select.h"

#include "support/testing.h"

namespace stridewise::testing {
namespace {

Tensor naiveWhere(const Tensor& condition, const Tensor& x, const Tensor& y, const Tensor& like) {
  const Tensor flags = condition.broadcastTo(like.shape());
  const std::array sides{y.broadcastTo(like.shape()), x.broadcastTo(like.shape())};
  std::vector<double> values;
  values.reserve(like.size());
  for (Index i = 0; i < like.size(); ++i) {
    values.push_back(sides[flags.element<double>(i) != 0 ? 1 : 0].element<double>(i));
  }
  return tensorOf(promote(x.dtype(), y.dtype()), like.shape(), values);
}

}  // namespace

TEST_CASE("select moves bits unchanged at every length and width", "[select]") {
  Random random(1);
  for (const DType dtype : {DType::Int8, DType::Float16, DType::Float32, DType::Float64}) {
    for (Index length = 0; length <= 50; ++length) {
      const size_t width = itemSize(dtype);
      const auto noise = [&](DType of, double most) {
        const Tensor bytes = random.tensor(DType::UInt8, {length * Index(itemSize(of))}, 0, most);
        return bytes.reinterpreted(of).view({length}, {1});
      };
      const Tensor condition = noise(DType::Bool, 2);
      const Tensor x = noise(dtype, 255);
      const Tensor y = noise(dtype, 255);
      const Tensor result = evaluate(Select{}, {condition, x, y});
      for (size_t i = 0; i < static_cast<size_t>(length) * width; ++i) {
        REQUIRE(result.bytes()[i] ==
                (condition.data<uint8_t>()[i / width] != 0 ? x : y).bytes()[i]);
      }
    }
  }
}

TEST_CASE("where broadcasts and promotes in any layout", "[select]") {
  Random random(2);
  const std::array<Extents, 4> large{{{2, 2100}, {800, 3}, {3, 40, 63}, {2, 2, 70}}};
  for (int trial = 0; trial < 400; ++trial) {
    const Extents shape = trial < 40
                              ? large[trial % 4]
                              : random.shape(static_cast<size_t>(trial % 4), trial % 16 != 1, 7);
    const auto operand = [&](DType dtype) {
      Extents own(shape.begin() + random.between(0, shape.empty() ? 0 : 1), shape.end());
      for (Index& size : own) size = random.chance(0.3) ? 1 : size;
      const Tensor plain = random.tensor(dtype, own, 0, dtype == DType::Int16 ? 1 : 100);
      return random.chance() ? plain : random.relayout(plain);
    };
    const Tensor condition = operand(random.chance(0.8) ? DType::Bool : DType::Int16);
    const Tensor x = operand(random.pick(kAllDTypes));
    const Tensor y = operand(random.chance(0.7) ? x.dtype() : random.pick(kAllDTypes));
    Storage::takePeakBytes();
    const Tensor result = evaluate(Where{}, {condition, x, y});
    REQUIRE(Storage::takePeakBytes() == Storage::liveBytes());
    REQUIRE(difference(result, naiveWhere(condition, x, y, result)) == "");
  }
}

TEST_CASE("select merges what its inputs know", "[select]") {
  const auto selected = [](const Dim& a, const Dim& b, const Dim& c) {
    return inferred(Select{}, {{{DType::Bool, {a}}}, {{DType::Int8, {b}}}, {{DType::Int8, {c}}}});
  };
  CHECK(selected(Dim::unknown(), 3, Dim::named("n")) == "int8[3]");
  CHECK(selected(Dim::bounded(1, 8), Dim::bounded(4, 20), Dim::unknown()) == "int8[4..8]");
  CHECK(errorOf([&] { selected(Dim::bounded(1, 3), Dim::named("n"), Dim::bounded(4, 9)); }) ==
        "shape: shapes [1..3] and [4..9] differ on axis 0: 1..3 and 4..9");
  CHECK(errorOf([&] { selected(1, 2, 2); }) ==
        "shape: shapes [1] and [2] differ on axis 0: 1 and 2");

  const Operand flags{Type::unranked(DType::Bool)};
  const Operand pair{{DType::Int8, {2}}};
  CHECK(inferred(Select{}, {flags, {Type::unranked(DType::Int8)}, pair}) == "int8[2]");
  CHECK(errorOf([&] { inferred(Select{}, {pair, pair, pair}); }) ==
        "dtype: the condition must be bool, not int8");
  CHECK(errorOf([&] { inferred(Select{}, {flags, pair, flags}); }) ==
        "dtype: x and y must have one dtype, not int8 and bool");
}

}  // namespace stridewise::testing
