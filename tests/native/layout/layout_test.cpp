#include "kernels/copy/copy.h"
#include "ops/layout/concat.h"
#include "ops/layout/pad.h"
#include "ops/layout/squeeze.h"
#include "ops/layout/trilu.h"
#include "support/testing.h"

namespace stridewise::testing {
namespace {

/// The position of the source that a position beyond it repeats, or -1 for the constant.
Index foldedPosition(BorderMode mode, Index position, Index size) {
  if (position >= 0 && position < size) return position;
  if (mode == BorderMode::Constant) return -1;
  if (mode == BorderMode::Edge || size == 1) return position < 0 ? 0 : size - 1;
  if (mode == BorderMode::Wrap) return (position % size + size) % size;
  const Index repeatsEdge = mode == BorderMode::Symmetric ? 1 : 0;
  const Index mirrored =
      position < 0 ? -position - repeatsEdge : 2 * size - 2 + repeatsEdge - position;
  return foldedPosition(mode, mirrored, size);
}

Tensor runWithAnyLayout(const Op& op, const std::vector<const Tensor*>& inputs) {
  const Types types = inferFor(op, inputs);
  Outputs outputs(types, {.anyLayout = true, .expiringInputs = 0});
  op.run(inputs, outputs);
  return outputs.take().front();
}

Operand constantOperand(const Tensor& value) { return {value.type(), &value}; }

}  // namespace

TEST_CASE("pad matches a naive loop in every mode, cropping first", "[layout]") {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const auto mode = static_cast<BorderMode>(trial % 5);
    const auto rank = static_cast<size_t>(random.between(0, 3));
    const Extents shape = random.shape(rank, 3, 5);
    const Tensor x = random.relayout(random.tensor(random.pick(kAllDTypes), shape));
    Ints pads(2 * rank);
    for (int64_t& pad : pads) pad = random.between(-1, rank == 1 ? 40 : 4);
    const Tensor result = evaluate(Pad{mode}, {x, Tensor::ofInts(pads), Tensor::scalar(1.0F)});
    std::vector<double> values;
    forEachCoordinate(result.shape(), [&](Extents at) {
      bool isConstant = false;
      for (size_t i = 0; i < rank; ++i) {
        const Index cropped = pads[i] < 0 ? 1 : 0;
        const Index kept = shape[i] - cropped - (pads[rank + i] < 0 ? 1 : 0);
        const Index position = foldedPosition(mode, at[i] - pads[i] - cropped, kept);
        isConstant = isConstant || position < 0;
        at[i] = position + cropped;
      }
      values.push_back(isConstant ? 1 : x.element<double>(positionOf(shape, at)));
    });
    REQUIRE(valuesOf(result) == values);
  }
}

TEST_CASE("tile repeats, and concat undoes split, in any layout", "[layout]") {
  Random random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const Extents shape = random.shape(3, trial % 10 == 0 ? 0 : 1, 5);
    const Tensor x = random.relayout(random.tensor(random.pick(kAllDTypes), shape));
    const Extents repeats{random.between(0, 2), random.between(1, 2), random.between(1, 7)};
    const Tensor tiled =
        evaluate(Tile{}, {x, Tensor::ofInts(Ints(repeats.begin(), repeats.end()))});
    std::vector<double> values;
    forEachCoordinate({shape[0] * repeats[0], shape[1] * repeats[1], shape[2] * repeats[2]},
                      [&](Extents at) {
                        for (size_t i = 0; i < 3; ++i) at[i] %= shape[i];
                        values.push_back(x.element<double>(positionOf(shape, at)));
                      });
    REQUIRE(valuesOf(tiled) == values);

    const int64_t axis = random.between(-3, 2);
    const Tensors parts = evaluateAll(Split{axis, 3, Split::Rule::LastSmaller}, {x});
    REQUIRE(difference(evaluate(Concat{axis}, {parts[0], parts[1], parts[2]}), x) == "");
  }
}

TEST_CASE("in a graph, concat and pad keep a shared channels-last layout", "[layout]") {
  Random random(3);
  const Tensor planar = random.tensor(DType::Float32, {1, 3, 4, 5});
  const Tensor packed = kernels::copyOf(planar.permuted({0, 2, 3, 1})).permuted({0, 3, 1, 2});
  const Tensor oneChannel = planar.narrowed(1, 0, 1);
  const Tensor pads = Tensor::ofInts({0, 0, 1, 1, 0, 2, 1, 1});
  const auto isChannelsLast = [](const Tensor& x) {
    return x.permuted({0, 2, 3, 1}).isContiguous();
  };

  const Tensor joined = runWithAnyLayout(Concat{1}, {&packed, &oneChannel});
  CHECK(isChannelsLast(joined));
  CHECK(difference(joined, evaluate(Concat{1}, {planar, oneChannel})) == "");
  const Tensor padded = runWithAnyLayout(Pad{BorderMode::Reflect}, {&packed, &pads});
  CHECK(isChannelsLast(padded));
  CHECK(difference(padded, evaluate(Pad{BorderMode::Reflect}, {planar, pads})) == "");

  CHECK(runWithAnyLayout(Concat{1}, {&packed, &planar}).isContiguous());
  CHECK(runWithAnyLayout(Concat{1}, {&oneChannel, &oneChannel}).isContiguous());
  CHECK(evaluate(Concat{1}, {packed, packed}).isContiguous());
}

TEST_CASE("a triangle's diagonal may lie anywhere", "[layout]") {
  const Tensor ones = Tensor::scalar(1).broadcastTo({2, 2, 3});
  const auto kept = [&](bool upper, int64_t diagonal) {
    return text(
        valuesOf<int>(evaluate(Trilu{upper}, {ones, Tensor::scalar(diagonal)}).narrowed(0, 1, 1)));
  };
  CHECK(kept(true, 1) == "[0, 1, 1, 0, 0, 1]");
  CHECK(kept(false, -1) == "[0, 0, 0, 1, 0, 0]");
  CHECK(kept(true, INT64_MIN) == "[1, 1, 1, 1, 1, 1]");
  CHECK(kept(true, INT64_MAX) == "[0, 0, 0, 0, 0, 0]");
}

TEST_CASE("layout operators keep names, and say what they can of the rest", "[layout]") {
  const Operand x{{DType::Int8, {Dim::named("n"), 1, 6}}};
  const Operand anything{Type::unranked(DType::Int8)};
  const Operand fed{{DType::Int64, {1}}};
  const Tensor one = Tensor::ofInts({1});
  const Tensor three = Tensor::ofInts({2, 1, 3});
  const Tensor pads = Tensor::ofInts({1, 0, -1, 2, 0, 0});
  CHECK(inferred(Concat{0}, {x, x, {{DType::UInt8, {1, 1, Dim::unknown()}}}}) ==
        "int16[2*n+1, 1, 6]");
  CHECK(inferred(Concat{2}, {anything, x}) == "int8[n, 1, 6..]");
  CHECK(inferred(Concat{-1, true}, {anything, x}) == "int8[n, 1, 6, 2]");
  CHECK(inferred(Squeeze{}, {x, constantOperand(one)}) == "int8[n, 6]");
  CHECK(inferred(Squeeze{}, {x}) == "int8[...]");
  CHECK(inferred(Squeeze{}, {x, fed}) == "int8[?, ?]");
  CHECK(inferred(Unsqueeze{}, {x, constantOperand(three)}) == "int8[n, 1, 1, 1, 1, 6]");
  CHECK(inferred(Tile{}, {x, constantOperand(three)}) == "int8[2*n, 1, 18]");
  CHECK(inferred(Pad{}, {x, constantOperand(pads)}) == "int8[n+3, 1, 5]");
  CHECK(inferred(Pad{}, {x, {{DType::Int64, {2}}}, {{DType::Int8, {}}}, constantOperand(one)}) ==
        "int8[n, ?, 6]");
  CHECK(inferred(Split{2, 3, Split::Rule::BySizes}, {x, constantOperand(three)}) ==
        "int8[n, 1, 2]; int8[n, 1, 1]; int8[n, 1, 3]");
}

TEST_CASE("layout operators name what does not fit", "[layout]") {
  const Tensor x = Tensor::zeros(DType::Int8, {2, 3});
  const auto error = [&](const Op& op, const Tensor& second) {
    return errorOf([&] { evaluateAll(op, {x, second}); });
  };
  CHECK(error(Concat{0}, Tensor::zeros(DType::Int8, {2, 4})) ==
        "shape: tensor 1 of shape [2, 4] does not fit those before it: their axis 1 has size 3");
  CHECK(error(Split{1, 2, Split::Rule::BySizes}, Tensor::ofInts({1, 1})) ==
        "shape: the sizes [1, 1] do not add up to the axis's 3");
  CHECK(error(Split{1, 2, Split::Rule::BySizes}, Tensor::ofInts({-1, 4})) ==
        "shape: a part of size -1 does not fit an axis of size 3");
  CHECK(error(Squeeze{}, Tensor::ofInts({-1})) ==
        "shape: cannot remove axis 1 of int8[2, 3]: its size is not 1");
  CHECK(error(Pad{}, Tensor::ofInts({1, 1})) == "shape: 2 axes need 4 pads, not [1, 1]");
  CHECK(error(Pad{}, Tensor::ofInts({-2, 0, -1, 0})) ==
        "shape: the pads -2 and -1 remove more than axis 0 of int8[2, 3] has");
  CHECK(error(Pad{BorderMode::Edge}, Tensor::ofInts({-2, 0, 1, 0})) ==
        "shape: axis 0 of int8[2, 3] has no element to repeat; only a constant can pad it");
  CHECK(error(Tile{}, Tensor::ofInts({2})) == "shape: the repeats [2] do not fit int8[2, 3]");
}

}  // namespace stridewise::testing
