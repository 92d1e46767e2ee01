#include "ops/quantized/integer_product.h"

#include <array>

#include "kernels/copy/convert.h"
#include "ops/elementwise/elementwise.h"
#include "support/testing.h"
#include "support/threads.h"

namespace stridewise::testing {
namespace {

TEST_CASE("a convolution of bytes equals that of their values in float64", "[quantize]") {
  Random random(1);
  for (int trial = 0; trial < 120; ++trial) {
    const SharedByThreads threads(1 + trial % 3);
    const auto rank = static_cast<size_t>(random.between(1, 3));
    const Index groups = random.between(1, 2);
    const Index channels = random.pick(std::array<Index, 4>{1, 3, 16, 17});
    const Index filters = groups * random.pick(std::array<Index, 4>{1, 15, 16, 17});
    Extents image{random.between(1, 2), groups * channels};
    Extents weightShape{filters, channels};
    Conv conv{{}, groups};
    for (size_t axis = 0; axis < rank; ++axis) {
      image.push_back(random.between(5, 7));
      weightShape.push_back(random.between(1, 3));
      conv.window.strides.push_back(random.between(1, 2));
      conv.window.dilations.push_back(random.between(1, 2));
      for (int side = 0; side < 2; ++side) conv.window.pads.push_back(random.between(0, 2));
    }
    const auto bytes = [&](bool isSigned, const Extents& shape) {
      const Tensor values = random.tensor(DType::UInt8, shape, 0, 256);
      return isSigned ? values.reinterpreted(DType::Int8) : values;
    };
    const Tensor x = bytes(trial % 2 == 0, image);
    const Tensor zeroPoint = bytes(trial % 2 == 0, {});
    const Tensor weights = bytes(trial % 4 < 2, weightShape);
    Extents perFilter(rank + 2, 1);
    if (random.chance()) perFilter[0] = filters;
    const Tensor weightZeroPoint = bytes(trial % 4 < 2, perFilter);
    const auto centred = [](const Tensor& values, const Tensor& zero) {
      return evaluate(Binary{BinaryKind::Sub}, {kernels::converted(values, DType::Float64), zero});
    };

    const IntegerProduct product{weightShape, weights.dtype(), conv};
    const Tensor panels = evaluate(product.packer(), {random.relayout(weights)});
    const Tensor expected =
        evaluate(conv, {centred(x, zeroPoint), centred(weights, weightZeroPoint)});
    CAPTURE(trial);
    REQUIRE(difference(
                evaluate(product, {random.relayout(x), panels, {}, {}, zeroPoint, weightZeroPoint}),
                kernels::converted(expected, DType::Int32)) == "");
  }
}

}  // namespace
}  // namespace stridewise::testing
