#include "ops/indexing/at.h"

#include "kernels/copy/copy.h"
#include "ops/indexing/nonzero.h"
#include "support/testing.h"

namespace stridewise::testing {
namespace {

using Values = std::vector<double>;

Tensor countingUp(const Extents& shape) {
  Tensor x = Tensor::empty(DType::Int32, shape);
  for (Index i = 0; i < x.size(); ++i) x.data<int32_t>()[i] = static_cast<int32_t>(i);
  return x;
}

Tensor at(const Tensor& x, std::string_view index) { return evaluate(At{IndexItems(index)}, {x}); }

void assign(const Tensor& x, std::string_view index, const Tensor& value) {
  evaluateAll(Assign{IndexItems(index)}, {x, value});
}

/// `prefix`, then the tensor input.
IndexItems withArray(std::string_view prefix) {
  IndexItems items = prefix.empty() ? IndexItems() : IndexItems(prefix);
  items.push_back({.kind = IndexItem::Kind::Array});
  return items;
}

/// Its true bytes are not all 1.
Tensor randomMask(Random& random, const Extents& shape) {
  const double density = random.pick(std::array{0.0, 0.05, 0.5, 0.5, 0.95, 1.0});
  Tensor mask = Tensor::empty(DType::Bool, shape);
  for (Index i = 0; i < mask.size(); ++i) {
    mask.data<uint8_t>()[i] =
        static_cast<uint8_t>(random.chance(density) ? random.between(1, 255) : 0);
  }
  return mask;
}

}  // namespace

TEST_CASE("basic indexing gives views and arrays give copies", "[at]") {
  const Tensor x = countingUp({2, 3, 4});
  const Tensor view = at(x, "-1, ::-2, None, 1::2");
  CHECK(view.storage() == x.storage());
  CHECK(difference(view, tensorOf(DType::Int32, {2, 1, 2}, {21, 23, 13, 15})) == "");
  CHECK(at(x, "[0]").storage() != x.storage());
  CHECK(difference(at(x, "1, :, [0, 3]"),
                   tensorOf(DType::Int32, {2, 3}, {12, 16, 20, 15, 19, 23})) == "");
  CHECK(difference(at(x, ":, True, :, 2"),
                   tensorOf(DType::Int32, {1, 2, 3}, {2, 6, 10, 14, 18, 22})) == "");
  CHECK(valuesOf(at(x, "[False, True], [[0], [-1]], 0")) == Values{12, 20});
  CHECK(at(x, "False").shape() == Extents{0, 2, 3, 4});
  CHECK(at(x, "[], [9]").shape() == Extents{0, 4});
}

TEST_CASE("reading and writing reach the same elements in any layout", "[at]") {
  constexpr std::array kIndices{"1, ::-1",
                                "[-1, 0]",
                                ":, [[3], [0]]",
                                "..., [1, 4]",
                                "[0, 2], :, [-1, 1]",
                                "None, [[0], [1]], [1, 2], 1:",
                                ":, [True, False, True, True]",
                                "[True, False, True], 1, [4, 0]",
                                "True, ::2, 3"};
  Random random(1);
  const Extents shape{3, 4, 5};
  for (int trial = 0; trial < 300; ++trial) {
    const std::string_view index = kIndices[trial % 9];
    const Tensor positions = at(countingUp(shape), index);
    const Tensor x = random.relayout(random.tensor(random.pick(kAllDTypes), shape));
    const Tensor value = random.relayout(random.tensor(x.dtype(), positions.shape()));
    Values read;
    Values written = valuesOf(x);
    for (Index i = 0; i < positions.size(); ++i) {
      read.push_back(x.element<double>(positions.element<int32_t>(i)));
      written[positions.element<uint32_t>(i)] = value.element<double>(i);
    }
    REQUIRE(valuesOf(at(x, index)) == read);
    assign(x, index, value);
    REQUIRE(valuesOf(x) == written);
  }
}

TEST_CASE("masks compact, assign and locate at every length and width", "[at]") {
  Random random(2);
  for (Index trial = 0; trial < 400; ++trial) {
    const Extents shape = trial < 280   ? Extents{trial / 4}
                          : trial < 392 ? random.shape(3, 1, 7)
                                        : Extents{random.between(1, 2), 2100};
    const DType dtype =
        std::array{DType::UInt8, DType::Float16, DType::Float32, DType::Int64}[trial % 4];
    const auto laidOut = [&](const Tensor& t) {
      return random.chance(0.3) ? random.relayout(t) : t;
    };
    const Tensor x = laidOut(random.tensor(dtype, shape));
    const Tensor mask = laidOut(randomMask(random, shape));
    Values kept;
    Values columns;
    Values written = valuesOf(x);
    for (Index i = 0; i < x.size(); ++i) {
      if (mask.element<int>(i) == 0) continue;
      kept.push_back(std::exchange(written[static_cast<size_t>(i)], 7));
      columns.push_back(static_cast<double>(i % shape.back()));
    }
    REQUIRE(valuesOf(evaluate(At{withArray("")}, {x, mask})) == kept);
    REQUIRE(valuesOf(evaluate(At{withArray("None")}, {x, mask})) == kept);
    REQUIRE(valuesOf(evaluateAll(NonZero{true}, {mask}).back()) == columns);
    evaluateAll(Assign{withArray("")}, {x, mask, Tensor::scalar(7.0)});
    REQUIRE(valuesOf(x) == written);
  }
}

TEST_CASE("compaction needs no memory beyond its result", "[at]") {
  Random random(3);
  const Tensor x = at(random.tensor(DType::Float32, {9000}), "::-1");
  const Tensor mask = random.tensor(DType::Bool, {9000});
  Storage::takePeakBytes();
  const Tensor result = evaluate(At{withArray("")}, {x, mask});
  CHECK(Storage::takePeakBytes() == Storage::liveBytes());
}

TEST_CASE("assignment is safe when the value or the index overlaps", "[at]") {
  const Tensor x = countingUp({5});
  assign(x, "1:", at(x, ":-1"));
  CHECK(valuesOf(x) == Values{0, 0, 1, 2, 3});
  assign(x, "[4, 3, 2, 1, 0]", x);
  CHECK(valuesOf(x) == Values{3, 2, 1, 0, 0});
  assign(x, "[True, True, False, False, True]", at(x, "1"));
  CHECK(valuesOf(x) == Values{2, 2, 1, 0, 2});

  const Tensor order = kernels::copyOf(at(countingUp({1200}), "::-1"));
  evaluateAll(Assign{withArray("")}, {order, order, Tensor::scalar(1 << 30)});
  CHECK(valuesOf(order) == Values(1200, 1 << 30));
}

TEST_CASE("the last of repeated indices wins, and values convert and broadcast", "[at]") {
  const Tensor x = countingUp({3, 2});
  assign(x, "[0, 2, 0]", tensorOf(DType::Float64, {1, 3, 1}, {7.9, 8.9, -9.9}));
  CHECK(valuesOf(x) == Values{-9, -9, 2, 3, 8, 8});
}

TEST_CASE("long rows are assigned whole, from any layout or a scalar", "[at]") {
  Random random(4);
  for (int trial = 0; trial < 40; ++trial) {
    const Extents shape{3, 2, random.between(14, 40)};
    const Tensor x = random.relayout(Tensor::zeros(random.pick(kAllDTypes), shape));
    const Tensor value =
        random.relayout(random.tensor(x.dtype(), trial % 4 == 0 ? Extents() : shape));
    assign(x, "[2, 1, 0]", value);
    REQUIRE(difference(at(x, "::-1"), value.broadcastTo(shape)) == "");
  }
}

TEST_CASE("a failed assignment changes nothing", "[at]") {
  const Tensor x = countingUp({2, 3});
  const Tensor one = Tensor::scalar(9);
  CHECK(errorOf([&] { assign(x, ":, [0, 3]", one); }) ==
        "index: index 3 at position [1] is out of range for axis 1 of size 3");
  CHECK(errorOf([&] { assign(x, "[0, 2], [0, 0]", one); }) ==
        "index: index 2 at position [1] is out of range for axis 0 of size 2");
  CHECK(errorOf([&] { assign(x, "0", countingUp({2})); }) ==
        "shape: shape [2] does not broadcast to [3] on axis 0");
  CHECK(errorOf([&] { assign(x.broadcastTo({2, 2, 3}), "0", one); }) ==
        "value: the tensor is broadcast along axis 0, and so read-only; assign to a copy");
  CHECK(valuesOf(x) == Values{0, 1, 2, 3, 4, 5});
}

TEST_CASE("sizes that depend on the data are bounded", "[at]") {
  const Operand x{{DType::Float32, {Dim::named("n"), 4, 5}}};
  const Operand mask{{DType::Bool, {4, 5}}};
  CHECK(inferred(At{withArray(":")}, {x, mask}) == "float32[n, 0..20]");
  CHECK(inferred(At{IndexItems(":, [True, False, True, True]")}, {x}) == "float32[n, 3, 5]");
  CHECK(inferred(NonZero{true}, {mask}) == "int32[0..20]; int32[0..20]");
  CHECK(inferred(NonZero{}, {mask}) == "int64[2, 0..20]");
  CHECK(inferred(Compress{1}, {x, {{DType::Bool, {9}}}}) == "float32[n, 0..4, 5]");
  CHECK(errorOf([&] { inferred(At{IndexItems(":, [4]")}, {x}); }) ==
        "index: index 4 at position [0] is out of range for axis 1 of size 4");
}

}  // namespace stridewise::testing
