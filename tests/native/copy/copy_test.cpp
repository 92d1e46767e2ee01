#include "kernels/copy/copy.h"

#include "support/testing.h"

namespace stridewise::testing {
namespace {

constexpr std::array kOnePerWidth{DType::UInt8, DType::UInt16, DType::UInt32, DType::UInt64};

/// A view that ends exactly at both ends of its storage, so that sanitizers see a read past them.
Tensor tightView(Random& random, DType dtype, const Extents& shape, const Extents& strides) {
  Index span = 1;
  Index offset = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    span += std::abs(strides[axis]) * (shape[axis] - 1);
    offset += std::max<Index>(-strides[axis], 0) * (shape[axis] - 1);
  }
  const Tensor storage = Tensor::empty(dtype, {span});
  for (size_t i = 0; i < storage.storage().bytes(); ++i) {
    storage.data<uint8_t>()[i] = static_cast<uint8_t>(random.between(0, 255));
  }
  return storage.view(shape, strides, offset);
}

/// Copies into the middle of a longer buffer, whose ends must stay as they were.
std::string copyFault(const Tensor& source) {
  constexpr Index kGuard = 16;
  const Tensor buffer = Tensor::zeros(source.dtype(), {source.size() + 2 * kGuard});
  const Tensor target = *buffer.narrowed(0, kGuard, source.size()).reshapedView(source.shape());
  kernels::copyInto(target, source);
  std::vector<uint64_t> expected = valuesOf<uint64_t>(source);
  expected.insert(expected.begin(), kGuard, 0);
  expected.insert(expected.end(), kGuard, 0);
  if (valuesOf<uint64_t>(buffer) == expected) return {};
  return text(source.type(), " with strides ", source.strides());
}

}  // namespace

TEST_CASE("copies follow any layout of source and target", "[copy]") {
  Random random(1);
  for (int trial = 0; trial < 400; ++trial) {
    const auto rank = static_cast<size_t>(random.between(0, 4));
    const Extents shape = random.shape(rank, trial % 20 == 0 ? 0 : 1, rank <= 2 ? 40 : 6);
    const Tensor source = random.tensor(random.pick(kAllDTypes), shape);
    const Tensor target = random.relayout(Tensor::zeros(source.dtype(), shape));
    kernels::copyInto(target, random.relayout(source));
    REQUIRE(difference(target, source) == "");
  }
}

TEST_CASE("stepped, reversed and repeated rows are copied at every length", "[copy]") {
  Random random(2);
  for (const DType dtype : kOnePerWidth) {
    for (Index step = -5; step <= 5; ++step) {
      for (Index length = 1; length <= 50; ++length) {
        REQUIRE(copyFault(tightView(random, dtype, {4, length}, {-260, step})) == "");
      }
      REQUIRE(copyFault(tightView(random, dtype, {8203}, {step})) == "");
    }
  }
}

TEST_CASE("short rows are copied whatever their spacing and order", "[copy]") {
  Random random(3);
  for (const DType dtype : kOnePerWidth) {
    for (Index channels = 2; channels <= 9; ++channels) {
      for (const Index pixelStride : {-12, -4, -3, -1, 0, 1, 2, 3, 4, 5, 8, 17}) {
        for (const Index channelStride : {-1, 0, 1, 2, 100}) {
          const Extents shape{random.between(32, 70), channels};
          REQUIRE(copyFault(tightView(random, dtype, shape, {pixelStride, channelStride})) == "");
        }
      }
    }
  }
}

TEST_CASE("transposes are right on both sides of a tile's edge", "[copy]") {
  Random random(4);
  constexpr std::array<Index, 11> kSides{2, 3, 4, 5, 8, 15, 16, 17, 33, 65, 131};
  for (const DType dtype : kOnePerWidth) {
    for (const Index rows : kSides) {
      for (const Index columns : kSides) {
        REQUIRE(copyFault(tightView(random, dtype, {rows, columns}, {1, rows})) == "");
      }
    }
    REQUIRE(copyFault(tightView(random, dtype, {35, 70}, {1, 1024})) == "");
    REQUIRE(copyFault(tightView(random, dtype, {3, 41}, {1, 4})) == "");
    REQUIRE(copyFault(tightView(random, dtype, {3, 3001}, {1, 3})) == "");
    REQUIRE(copyFault(tightView(random, dtype, {3001, 3}, {1, 3001})) == "");
    REQUIRE(copyFault(tightView(random, dtype, {20, 3, 21}, {1, 20, 60})) == "");
  }
}

TEST_CASE("contiguous rows are copied at every length", "[copy]") {
  Random random(5);
  for (Index length = 1; length <= 600; length += length < 100 ? 1 : 37) {
    REQUIRE(copyFault(tightView(random, DType::UInt8, {2, length}, {length + 3, 1})) == "");
  }
}

}  // namespace stridewise::testing
