#include "ops/layout/range.h"
#include "ops/layout/reshape.h"
#include "support/testing.h"
#include "tensor/walk.h"

namespace stridewise::testing {

TEST_CASE("a view keeps its storage alive, and the last one frees it", "[tensor]") {
  const size_t before = Storage::liveBytes();
  {
    const Tensor row = tensorOf(DType::Int16, {2, 3}, {0, 1, 2, 3, 4, 5}).narrowed(0, 1, 1);
    CHECK(Storage::liveBytes() == before + 12);
    CHECK(valuesOf(row) == std::vector<double>{3, 4, 5});
  }
  CHECK(Storage::liveBytes() == before);
}

TEST_CASE("sizes past the limits are refused before anything is allocated", "[tensor]") {
  const auto errorFor = [](const Extents& shape) {
    return errorOf([&] { Tensor::empty(DType::Float32, shape); });
  };
  CHECK(errorFor({65536, 65536})
            .starts_with("memory: float32[65536, 65536] needs 17179869184 bytes"));
  CHECK(errorFor(Extents(17, 1)) == "memory: rank 17 is past the limit of 16");
  CHECK(errorFor({2, -1}) == "shape: the shape [2, -1] has a negative size");
  CHECK(errorFor({1 << 30, 1 << 30, 1 << 30, 0}) == "no error");
}

TEST_CASE("reshape keeps row-major order in any layout, as a view when it can", "[tensor]") {
  Random random(5);
  for (int round = 0; round < 400; ++round) {
    const Extents factors = random.shape(static_cast<size_t>(random.between(0, 5)), 1, 3);
    const auto grouped = [&] {
      Extents shape;
      for (const Index factor : factors) {
        if (shape.empty() || random.chance()) shape.push_back(1);
        shape.back() *= factor;
      }
      return shape;
    };
    const Tensor plain = random.tensor(random.pick(kAllDTypes), grouped());
    const Extents shape = grouped();
    REQUIRE(reshaped(plain, shape).storage() == plain.storage());
    REQUIRE(valuesOf(reshaped(random.relayout(plain), shape)) == valuesOf(plain));
  }
}

TEST_CASE("reshape refuses sizes that do not fit", "[tensor]") {
  const auto errorFor = [](const Extents& from, const Ints& to) {
    return errorOf(
        [&] { evaluate(Reshape{}, {Tensor::zeros(DType::Int8, from), Tensor::ofInts(to)}); });
  };
  CHECK(errorFor({6}, {4}) ==
        "shape: cannot reshape int8[6] to [4]: the counts of elements differ");
  CHECK(errorFor({6}, {-1, -1}).ends_with("only one size may be -1"));
  CHECK(errorFor({6}, {-2, -3}).ends_with("a size is negative"));
  CHECK(errorFor({6}, {4, -1}).ends_with("no size fits in place of -1"));
  CHECK(errorFor({0}, {0, -1}).ends_with("no size fits in place of -1"));
  CHECK(errorFor({0}, {int64_t{1} << 40, 0}).starts_with("memory: "));
}

TEST_CASE("a walk merges the axes that are evenly spaced in every operand", "[tensor]") {
  const Tensor full = Tensor::zeros(DType::Int32, {2, 3, 1, 4});
  const Tensor row = Tensor::zeros(DType::Int8, {4});
  Walk walk(full.shape(), {&full, &row});
  walk.collapse();
  REQUIRE(walk.rank() == 2);
  CHECK(walk.takeInner().size == 4);
  std::vector<Index> offsets;
  walk.forEach([&](const Walk::Pointers& at) {
    offsets.push_back((at[0] - full.bytes()) + (at[1] - row.bytes()));
  });
  CHECK(offsets == std::vector<Index>{0, 16, 32, 48, 64, 80});
}

TEST_CASE("a range counts exactly at the ends of int64", "[tensor]") {
  constexpr int64_t kLast = std::numeric_limits<int64_t>::max();
  const Tensor range = evaluate(
      Range{}, {Tensor::scalar(kLast), Tensor::scalar(kLast - 5), Tensor::scalar<int64_t>(-2)});
  CHECK(valuesOf<int64_t>(range) == std::vector<int64_t>{kLast, kLast - 2, kLast - 4});
}

}  // namespace stridewise::testing
