#include "ops/matmul/packed_matmul.h"

#include <array>
#include <catch2/generators/catch_generators.hpp>

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "kernels/simd/products.h"
#include "ops/indexing/gather.h"
#include "ops/matmul/matmul.h"
#include "ops/matmul/prepack.h"
#include "support/testing.h"
#include "support/threads.h"

namespace stridewise::testing {
namespace {

using kernels::PanelOrder;
using kernels::WeightFormat;

TEST_CASE("weights are packed in place as they are elsewhere, and can be read back", "[packed]") {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const Extents shape{random.between(300, 340), random.between(300, 340)};
    const auto order = static_cast<PanelOrder>(trial % 3);
    const DType dtype = order != PanelOrder::Rows
                            ? DType::UInt8
                            : random.pick(std::array{DType::Float16, DType::Float32});
    const PackPanels packer{{order, 0x88, random.chance()}, 1};
    const Permutation axes = random.permutation(2);
    const Tensor given = random.tensor(dtype, shape, 0, 255).permuted(axes);
    const Tensor owned = emptyWeights(dtype, shape).permuted(axes);
    kernels::copyInto(owned, given);
    CAPTURE(trial, text(dtype, shape, axes));

    const std::array inputs{&owned};
    const Types types = inferFor(packer, inputs);
    Outputs outputs(types, {.anyLayout = false, .expiringInputs = 1});
    packer.run(inputs, outputs);
    const Tensor packed = outputs.take().front();
    if (order == PanelOrder::Rows) REQUIRE(packed.bytes() == owned.bytes());
    REQUIRE(difference(packed, evaluate(packer, {random.relayout(given)})) == "");
    const Tensor ids = random.tensor(DType::Int32, {2, 9}, -299, 299);
    REQUIRE(difference(evaluate(GatherPacked{packer.layout, given.shape()}, {packed, ids}),
                       evaluate(Gather{}, {given, ids})) == "");
  }
}

TEST_CASE("products with float panels agree with MatMul around a panel's edge", "[packed]") {
  const auto format =
      GENERATE(WeightFormat::Float32, WeightFormat::Float16, WeightFormat::FiniteFloat16);
  Random random(2);
  for (const Index columns : {1, 15, 16, 17, 33}) {
    for (const Index rows : {1, 2, 5}) {
      const Index depth = random.between(1, 400);
      const DType dtype = format == WeightFormat::Float32 ? DType::Float32 : DType::Float16;
      const Tensor weights = random.tensor(dtype, {depth, columns}, -1, 1);
      const Tensor x = random.tensor(DType::Float32, {rows, depth}, -1, 1);
      const PackedMatMul product{{depth, columns, dtype, {format}}};
      REQUIRE(difference(evaluate(product, {random.relayout(x), evaluate(PackPanels{}, {weights})}),
                         evaluate(MatMul{}, {x, weights}), 1e-4) == "");
    }
  }
}

TEST_CASE("products with codes follow their formula, at any count of threads", "[packed]") {
  Random random(3);
  for (int trial = 0; trial < 120; ++trial) {
    const int bits = random.pick(std::array{2, 4, 4, 8});
    const Index blockSize = random.pick(std::array<Index, 4>{16, 32, 48, 128});
    const Index depth = random.between(1, trial % 10 == 0 ? 1200 : 140);
    const Index columns = random.between(1, 35);
    const Index blocks = ceilDiv(depth, blockSize);
    const Index perByte = 8 / bits;
    const Tensor bytes = random.tensor(DType::UInt8, {ceilDiv(depth, perByte), columns}, 0, 256);
    const Tensor scales = random.tensor(DType::Float16, {blocks, columns}, 0.001, 0.01);
    const Tensor zeroPoints = random.tensor(DType::UInt8, {blocks, columns}, 0, 1 << bits);
    std::vector<double> weights;
    forEachCoordinate({depth, columns}, [&](const Extents& at) {
      const Index group = at[0] / blockSize * columns + at[1];
      const int code =
          bytes.element<int>(at[0] / perByte * columns + at[1]) >> (at[0] % perByte * bits);
      weights.push_back((code % (1 << bits) - zeroPoints.element<int>(group)) *
                        scales.element<double>(group));
    });
    // Whole numbers with 127 in every block are rounded to themselves.
    const Tensor x = kernels::converted(
        random.tensor(DType::Int8, {random.pick(std::array<Index, 4>{1, 3, 4, 67}), depth}),
        DType::Float32);
    for (Index i = 0; i < x.size(); ++i) {
      if (i % depth % blockSize == 0) x.data<float>()[i] = 127;
    }
    const PackedMatMul product{{depth,
                                columns,
                                DType::Float32,
                                {.format = WeightFormat::Codes,
                                 .bits = bits,
                                 .blockSize = blockSize,
                                 .roundsLeft = random.chance()}}};
    const auto multiply = [&] {
      return evaluate(product, {x,
                                evaluate(PackPanels{{PanelOrder::Quads}}, {bytes}),
                                {},
                                {},
                                evaluate(PackPanels{}, {scales}),
                                evaluate(PackPanels{}, {zeroPoints})});
    };
    CAPTURE(trial, bits, blockSize, depth, columns);
    const Tensor actual = multiply();
    const Tensor expected = evaluate(MatMul{}, {x, Tensor::of({depth, columns}, weights)});
    REQUIRE(difference(actual, kernels::converted(expected, DType::Float32), 2e-3) == "");
    const SharedByThreads threads(3);
    for (const auto dot : {kernels::ByteDot::Pairs, kernels::ByteDot::UnsignedQuads}) {
      kernels::hasFastByteDots = true;
      kernels::byteDot = dot;
      const Tensor again = multiply();
      kernels::hasFastByteDots = false;
      kernels::byteDot = kernels::ByteDot::Pairs;
      REQUIRE(difference(again, actual) == "");
    }
  }
}

}  // namespace
}  // namespace stridewise::testing
