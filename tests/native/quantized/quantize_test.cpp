#include "ops/quantized/quantize.h"

#include <cmath>

#include "support/testing.h"

namespace stridewise::testing {
namespace {

TEST_CASE("quantising follows its formula per tensor, per axis and per block", "[quantize]") {
  Random random(1);
  for (int trial = 0; trial < 120; ++trial) {
    const Extents shape = random.shape(static_cast<size_t>(random.between(1, 3)), 0, 7);
    const auto axis = static_cast<size_t>(random.between(0, std::ssize(shape) - 1));
    const Index block = trial % 3 == 2 ? random.between(1, 9) : 0;
    Extents groups = trial % 3 == 0 ? Extents{} : Extents{shape[axis]};
    if (block > 0) {
      groups = shape;
      groups[axis] = (shape[axis] + block - 1) / block;
    }
    const DType dtype =
        random.pick(std::array{DType::Int8, DType::UInt8, DType::Int16, DType::UInt16});
    const Tensor x = random.tensor(DType::Float32, shape, -300, 300);
    const Tensor scale = random.tensor(DType::Float32, groups, 0.5, 2);
    const Tensor zeroPoint = random.tensor(dtype, groups, 0, 100);
    const QuantizationGroups how{static_cast<int64_t>(axis) - std::ssize(shape), block};
    const Tensor quantized =
        evaluate(QuantizeLinear{how},
                 {random.relayout(x), random.relayout(scale), random.relayout(zeroPoint)});
    const Tensor restored = evaluate(DequantizeLinear{how}, {quantized, scale, zeroPoint});

    std::vector<double> steps;
    std::vector<double> values;
    forEachCoordinate(shape, [&](Extents at) {
      const Index position = positionOf(shape, at);
      Index group = trial % 3 == 0 ? 0 : at[axis];
      if (block > 0) {
        at[axis] /= block;
        group = positionOf(groups, at);
      }
      const auto size = scale.element<float>(group);
      const auto zero = zeroPoint.element<float>(group);
      steps.push_back(std::nearbyint(x.element<float>(position) / size) + zero);
      values.push_back((quantized.element<float>(position) - zero) * size);
    });
    CAPTURE(trial);
    REQUIRE(difference(quantized, tensorOf(dtype, shape, steps)) == "");
    REQUIRE(difference(restored, tensorOf(DType::Float32, shape, values)) == "");
  }
}

TEST_CASE("QuantizeLinear refuses a scale that fits no grouping", "[quantize]") {
  CHECK(errorOf([] {
          inferred(QuantizeLinear{}, {{{DType::Float32, {2, 3}}}, {{DType::Float32, {2}}}});
        }) == "shape: the scale must have one element or shape [3], not [2]");
}

TEST_CASE("DynamicQuantizeLinear equals QuantizeLinear over the input's range", "[quantize]") {
  Random random(2);
  for (const Index count : {1, 2, 15, 16, 17, 33, 4095, 4113}) {
    for (const double centre : {-9.0, 0.5, 9.0}) {
      const Tensor x = random.tensor(DType::Float32, {count}, centre - 3, centre + 3);
      const Tensors out = evaluateAll(DynamicQuantizeLinear{}, {random.relayout(x)});
      const float low = std::min(0.0F, std::ranges::min(valuesOf<float>(x)));
      const float high = std::max(0.0F, std::ranges::max(valuesOf<float>(x)));
      const float scale = (high - low) / 255;
      REQUIRE(out[1].element<float>(0) == scale);
      REQUIRE(out[2].element<float>(0) == std::nearbyint(-low / scale));
      REQUIRE(difference(out[0], evaluate(QuantizeLinear{}, {x, out[1], out[2]})) == "");
    }
  }
}

TEST_CASE("DynamicQuantizeLinear copes with zeros and NaN", "[quantize]") {
  const Tensors zeros = evaluateAll(DynamicQuantizeLinear{}, {Tensor::zeros(DType::Float32, {2})});
  CHECK(valuesOf(zeros[0]) == std::vector<double>{0, 0});
  CHECK(valuesOf(zeros[1]) == std::vector<double>{1});
  const Tensor x = tensorOf(DType::Float32, {3}, {-5, NAN, 250});
  CHECK(valuesOf(evaluate(DynamicQuantizeLinear{}, {x})) == std::vector<double>{0, 0, 255});
}

}  // namespace
}  // namespace stridewise::testing
