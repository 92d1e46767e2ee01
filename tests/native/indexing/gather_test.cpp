#include "ops/indexing/gather.h"

#include "kernels/copy/copy.h"
#include "ops/indexing/scatter.h"
#include "support/testing.h"

namespace stridewise::testing {
namespace {

using kernels::ScatterMode;

constexpr std::array kIndexDTypes{DType::Int8,   DType::Int16, DType::Int32, DType::Int32,
                                  DType::Int64,  DType::Int64, DType::UInt8, DType::UInt16,
                                  DType::UInt32, DType::UInt64};

Tensor randomIndices(Random& random, const Extents& shape, Index size) {
  const Tensor indices = random.tensor(random.pick(kIndexDTypes), shape, -size, size - 1);
  return random.chance() ? indices : random.relayout(indices);
}

/// The row-major position in the data of each element that the indices pick.
std::vector<Index> pickedPositions(const Extents& data, const Tensor& indices, size_t axis) {
  std::vector<Index> positions;
  forEachCoordinate(indices.shape(), [&](Extents coordinate) {
    const auto index = indices.element<int64_t>(positionOf(indices.shape(), coordinate));
    coordinate[axis] = index < 0 ? index + data[axis] : index;
    positions.push_back(positionOf(data, coordinate));
  });
  return positions;
}

Tensor elementsAt(const Tensor& data, const std::vector<Index>& positions, const Extents& shape) {
  std::vector<double> values;
  values.reserve(positions.size());
  for (const Index position : positions) values.push_back(data.element<double>(position));
  return tensorOf(data.dtype(), shape, values);
}

double combined(ScatterMode mode, double old, double update) {
  const std::array results{update, old + update, old * update, std::max(old, update),
                           std::min(old, update)};
  return results[static_cast<size_t>(mode)];
}

}  // namespace

TEST_CASE("gatherElements and scatterElements match naive loops in any layout", "[gather]") {
  Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const auto rank = static_cast<size_t>(random.between(1, 4));
    const Extents shape = random.shape(rank, 1, rank <= 2 ? 20 : 5);
    const auto axis = static_cast<size_t>(random.between(0, static_cast<Index>(rank) - 1));
    Extents picked = shape;
    for (Index& size : picked) size = random.between(trial % 20 == 0 ? 0 : 1, size);
    picked[axis] = random.between(1, rank == 1 ? 1100 : 20);
    const Tensor data = random.relayout(random.tensor(random.pick(kAllDTypes), shape, 0, 3));
    const Tensor indices = randomIndices(random, picked, shape[axis]);
    const std::vector<Index> positions = pickedPositions(shape, indices, axis);
    const auto signedAxis = static_cast<int64_t>(axis - (random.chance() ? rank : 0));
    REQUIRE(difference(evaluate(GatherElements{signedAxis}, {data, indices}),
                       elementsAt(data, positions, picked)) == "");

    const auto mode = static_cast<ScatterMode>(random.between(0, 4));
    const Tensor updates = random.relayout(random.tensor(data.dtype(), picked, -1, 1));
    const Tensor expected = kernels::copyOf(data);
    for (Index i = 0; i < updates.size(); ++i) {
      const Index position = positions[static_cast<size_t>(i)];
      const double value =
          combined(mode, expected.element<double>(position), updates.element<double>(i));
      visitDType(data.dtype(), [&]<class T>() {
        expected.data<T>()[position] = isInteger(data.dtype())
                                           ? convertElement<T>(static_cast<int64_t>(value))
                                           : convertElement<T>(value);
      });
    }
    REQUIRE(difference(evaluate(ScatterElements{signedAxis, mode}, {data, indices, updates}),
                       expected) == "");
  }
}

TEST_CASE("take matches a naive loop in any layout", "[gather]") {
  Random random(2);
  for (int trial = 0; trial < 400; ++trial) {
    const Index outer = random.between(trial % 20 == 0 ? 0 : 1, trial % 50 == 1 ? 600 : 4);
    const Index size = random.between(1, 6);
    const Index inner = random.chance() || outer > 4 ? 1 : random.between(1, 40);
    const Tensor plain = random.tensor(random.pick(kAllDTypes), {outer, size, inner});
    const Tensor data = random.chance() ? plain : random.relayout(plain);
    const Extents listed{random.between(1, 3), random.between(1, 7)};
    const Tensor indices = randomIndices(random, listed, size);
    const Extents shape{outer, listed[0], listed[1], inner};
    std::vector<Index> positions;
    forEachCoordinate(shape, [&](const Extents& at) {
      const auto index = static_cast<Index>(indices.element<int64_t>(at[1] * listed[1] + at[2]));
      positions.push_back(positionOf(data.shape(), {at[0], (index + size) % size, at[3]}));
    });
    REQUIRE(difference(evaluate(Gather{1}, {data, indices}), elementsAt(data, positions, shape)) ==
            "");
  }
}

TEST_CASE("a bad index is found at every place of every length, on every path", "[gather]") {
  const Tensor data = Tensor::zeros(DType::Float32, {3});
  const std::vector<std::pair<DType, double>> faults{
      {DType::Int32, 3},           {DType::Int32, -4},         {DType::Int32, -0x1p31},
      {DType::Int8, -4},           {DType::Int64, 0x1p32 + 1}, {DType::Int64, -0x1p32},
      {DType::UInt32, 0x1p32 - 1}, {DType::UInt64, 0x1p63}};
  for (const auto& [dtype, bad] : faults) {
    for (const Index length : {1, 2, 3, 4, 5, 7, 8, 9, 515}) {
      for (Index place = std::max<Index>(length - 9, 0); place < length; ++place) {
        std::vector<double> values(static_cast<size_t>(length), 2);
        values[static_cast<size_t>(place)] = bad;
        const Tensor indices = tensorOf(dtype, {length}, values);
        const std::string index =
            bad > 0 ? text(static_cast<uint64_t>(bad)) : text(static_cast<int64_t>(bad));
        const std::string expected = text("index: index ", index, " at position [", place,
                                          "] is out of range for axis 0 of size 3");
        const Tensor updates = Tensor::scalar(1.0F);
        REQUIRE(errorOf([&] { evaluate(GatherElements{}, {data, indices}); }) == expected);
        REQUIRE(errorOf([&] { evaluate(Gather{}, {data.broadcastTo({3, 3}), indices}); }) ==
                expected);
        REQUIRE(errorOf([&] { evaluate(ScatterElements{}, {data, indices, updates}); }) ==
                expected);
      }
    }
  }
}

TEST_CASE("any index into an empty axis is out of range", "[gather]") {
  const Tensor data = Tensor::zeros(DType::Int8, {2, 0});
  const auto gathered = [&](const Op& op, const Extents& shape) {
    return evaluate(op, {data, Tensor::zeros(DType::Int32, shape)}).shape();
  };
  CHECK(errorOf([&] { gathered(GatherElements{1}, {2, 1}); }) ==
        "index: index 0 at position [0, 0] is out of range for axis 1 of size 0");
  CHECK(errorOf([&] { gathered(Gather{1}, {}); }) ==
        "index: index 0 at position [] is out of range for axis 1 of size 0");
  CHECK(gathered(GatherElements{1}, {2, 0}) == Extents{2, 0});
  CHECK(gathered(Gather{0}, {5}) == Extents{5, 0});
}

TEST_CASE("coordinates gather and scatter whole slices, batch by batch", "[gather]") {
  const Tensor data = tensorOf(DType::Int16, {2, 2, 2}, {0, 1, 2, 3, 4, 5, 6, 7});
  const Tensor pairs = tensorOf(DType::Int64, {2, 2}, {1, -2, 0, 1});
  CHECK(valuesOf(evaluate(GatherND{}, {data, pairs})) == std::vector<double>{4, 5, 2, 3});
  CHECK(valuesOf(evaluate(GatherND{1}, {data, pairs})) == std::vector<double>{2, 5});
  const Tensor updates = tensorOf(DType::Int16, {2, 2}, {10, 20, 30, 40});
  CHECK(valuesOf(evaluate(ScatterND{ScatterMode::Add}, {data, pairs, updates})) ==
        std::vector<double>{0, 1, 32, 43, 14, 25, 6, 7});
  CHECK(errorOf([&] { evaluate(GatherND{}, {data, Tensor::ofInts({0, 2})}); }) ==
        "index: index 2 at position [] is out of range for axis 1 of size 2");
}

TEST_CASE("gathers infer from what is known", "[gather]") {
  const Dim n = Dim::named("n");
  const Operand data{{DType::Float16, {n, 4}}};
  const Operand anything{Type::unranked(DType::Int64)};
  CHECK(inferred(GatherElements{1}, {data, {{DType::Int32, {2, n}}}}) == "float16[2, n]");
  CHECK(inferred(GatherElements{1}, {anything, {{DType::Int32, {2, n}}}}) == "int64[2, n]");
  CHECK(inferred(GatherElements{1}, {data, anything}) == "float16[?, ?]");
  CHECK(inferred(GatherElements{1, true}, {data, {{DType::Int32, {1, 9}}}}) == "float16[n, 9]");
  CHECK(inferred(Gather{1}, {data, {{DType::Int32, {n, 3}}}}) == "float16[n, n, 3]");
  CHECK(inferred(GatherND{}, {data, {{DType::Int64, {7, 1}}}}) == "float16[7, 4]");

  const auto error = [&](const Op& op, const Operand& indices) {
    return errorOf([&] { inferred(op, {data, indices}); });
  };
  CHECK(error(GatherElements{0}, {{DType::Int32, {1, 5}}}) ==
        "shape: the indices [1, 5] are larger than the data [n, 4] on axis 1");
  CHECK(error(GatherElements{0}, {{DType::Int32, {1}}}) ==
        "shape: the data [n, 4] and the indices [1] differ in rank");
  CHECK(error(Gather{}, data) == "dtype: the indices must have an integer dtype, not float16");
  const Tensor constant = Tensor::ofInts({4});
  CHECK(error(Gather{1}, {constant.type(), &constant}) ==
        "index: index 4 at position [0] is out of range for axis 1 of size 4");
}

}  // namespace stridewise::testing
