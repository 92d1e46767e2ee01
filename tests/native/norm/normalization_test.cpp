#include "ops/norm/normalization.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/copy/convert.h"
#include "ops/layout/reshape.h"
#include "support/lines.h"

namespace stridewise::testing {
namespace {

Line naiveLogSoftmax(Line line) {
  const double largest = line.empty() ? 0 : std::ranges::max(line);
  double sum = 0;
  for (const double value : line) sum += std::exp(value - largest);
  for (double& value : line) value = value - largest - std::log(sum);
  return line;
}

Line naiveSoftmax(const Line& line) {
  Line result = naiveLogSoftmax(line);
  for (double& value : result) value = std::exp(value);
  return result;
}

Line naiveNormalize(Line line) {
  const double norm = std::sqrt(std::inner_product(line.begin(), line.end(), line.begin(), 0.0));
  for (double& value : line) value = norm == 0 ? 0 : value / norm;
  return line;
}

Line naiveStandardize(Line line) {
  const auto count = static_cast<double>(line.size());
  const double mean = std::accumulate(line.begin(), line.end(), 0.0) / count;
  double variance = 0;
  for (const double value : line) variance += (value - mean) * (value - mean) / count;
  for (double& value : line) value = (value - mean) / std::sqrt(variance + 0.5);
  return line;
}

/// Over every axis from `axis` on, with an epsilon of 0.5.
Tensor naiveLayerNorm(const Tensor& x, size_t axis, const Tensor& scale, const Tensor& bias) {
  Extents flat(x.shape().begin(), x.shape().begin() + axis);
  flat.push_back(std::accumulate(x.shape().begin() + axis, x.shape().end(), 1, std::multiplies()));
  Tensor result =
      reshaped(mapLines(reshaped(x, flat), axis, flat.back(), naiveStandardize), x.shape());
  const Line scales = valuesOf(scale.broadcastTo(x.shape()));
  const Line biases = valuesOf(bias.broadcastTo(x.shape()));
  for (Index i = 0; i < x.size(); ++i) {
    result.data<double>()[i] = result.data<double>()[i] * scales[i] + biases[i];
  }
  return result;
}

/// Checks an eager call, and then one in place on a dense copy in a random order of axes.
void checkNormalization(Random& random, const Op& op, std::vector<Tensor> inputs,
                        const Tensor& exact) {
  const Tensor x = inputs[0];
  const DType dtype = floatFor(x.dtype());
  const double tolerance = dtype == DType::Float16 ? 2e-3 : dtype == DType::Float32 ? 3e-6 : 1e-13;
  const Tensor expected = kernels::converted(exact, dtype);
  INFO(text(op.name(), " of ", x.type(), " with strides ", x.strides()));
  const Tensor eager =
      inputs.size() == 1 ? evaluate(op, {x}) : evaluate(op, {x, inputs[1], inputs[2]});
  REQUIRE(eager.isContiguous());
  REQUIRE(difference(eager, expected, tolerance) == "");

  inputs[0] = Tensor::empty(x.dtype(), x.shape(), random.permutation(x.rank()));
  kernels::convertInto(inputs[0], x);
  const Tensor inPlace = evaluateInPlace(op, inputs);
  REQUIRE(difference(inPlace, expected, tolerance) == "");
  REQUIRE((inPlace.storage() == inputs[0].storage()) == isFloat(x.dtype()));
}

Tensor normalizationInput(Random& random, const Extents& shape) {
  const DType dtype = random.chance(0.6) ? DType::Float32
                      : random.chance()  ? DType::Float64
                                         : random.pick(kAllDTypes);
  const Tensor x = random.tensor(dtype, shape, -5, 5);
  return random.chance(0.3) ? random.relayout(x) : x;
}

}  // namespace

TEST_CASE("softmax and normalize match naive loops", "[normalization]") {
  Random random(1);
  for (const auto& [shape, axis] : lineLayouts(random)) {
    const Tensor x = normalizationInput(random, shape);
    const auto along = static_cast<int64_t>(axis);
    checkNormalization(random, Softmax{along}, {x}, mapLines(x, axis, shape[axis], naiveSoftmax));
    checkNormalization(random, Softmax{along, true}, {x},
                       mapLines(x, axis, shape[axis], naiveLogSoftmax));
    checkNormalization(random, Normalize{along}, {x},
                       mapLines(x, axis, shape[axis], naiveNormalize));
  }
}

TEST_CASE("layer normalisation takes weights that broadcast in any way", "[normalization]") {
  Random random(2);
  for (const auto& [shape, axis] : lineLayouts(random)) {
    const Tensor x = normalizationInput(random, shape);
    const auto weights = [&, sizes = shape, first = axis] {
      Extents own(sizes.begin() + (random.chance(0.7) ? first : 0), sizes.end());
      for (Index& size : own) size = random.chance(0.2) ? 1 : size;
      return random.relayout(random.tensor(DType::Float32, own, -1, 1));
    };
    const Tensor scale = weights();
    const Tensor bias = weights();
    checkNormalization(random, LayerNormalization{static_cast<int64_t>(axis), 0.5},
                       {x, scale, bias}, naiveLayerNorm(x, axis, scale, bias));
  }
}

TEST_CASE("layer normalisation may weigh each line by its channel", "[normalization]") {
  Random random(3);
  for (int trial = 0; trial < 60; ++trial) {
    const Index channels = random.pick(std::array{1, 3, 18});
    const Extents shape{random.between(1, 2), channels, random.between(1, 5), random.between(1, 5)};
    const Tensor x = random.relayout(random.tensor(DType::Float32, shape, -5, 5));
    const Tensor scale = random.tensor(DType::Float32, {channels, 1, 1}, -1, 1);
    const Tensor bias = random.tensor(DType::Float32, {channels, 1, 1}, -1, 1);
    checkNormalization(random, LayerNormalization{2, 0.5}, {x, scale, bias},
                       naiveLayerNorm(x, 2, scale, bias));
  }
}

TEST_CASE("layer normalisation gives its statistics", "[normalization]") {
  const Tensor x = Tensor::of<double>({2, 2, 2}, {1, 5, 0, 1, 10, 18, 3, 5}).permuted({1, 0, 2});
  const Tensors results = evaluateAll(LayerNormalization{-1, 0, true}, {x});
  CHECK(difference(results[1], Tensor::of<float>({2, 2, 1}, {3, 14, 0.5, 4})) == "");
  CHECK(difference(results[2], Tensor::of<float>({2, 2, 1}, {0.5, 0.25, 2, 1})) == "");
}

TEST_CASE("softmax keeps small probabilities to a relative bound", "[normalization]") {
  Line logits;
  for (int i = 0; i < 8600; ++i) logits.push_back(i * -0.01);
  // Halfway between two powers of two, where a range reduction may round either way.
  for (int i = 0; i < 120; ++i) logits.push_back((i + 0.5) * -std::log(2.0));
  const Tensor x = tensorOf(DType::Float32, {std::ssize(logits)}, logits);
  const Line actual = valuesOf(evaluate(Softmax{}, {x}));
  const Line expected = naiveSoftmax(valuesOf(x));
  double worst = 0;
  for (size_t i = 0; i < logits.size(); ++i) {
    if (expected[i] > 0x1p-126)
      worst = std::max(worst, std::abs(actual[i] / expected[i] - 1) / (4 - logits[i]));
  }
  CHECK(worst < 0x1p-23);
}

TEST_CASE("normalisations survive extreme values", "[normalization]") {
  const float inf = std::numeric_limits<float>::infinity();
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const auto check = [](const Op& op, const std::vector<float>& x, const std::vector<float>& y) {
    CHECK(difference(evaluate(op, {Tensor::of({3}, x)}), Tensor::of({3}, y), 2e-7) == "");
  };
  check(Softmax{}, {3e38F, -3e38F, 3e38F}, {0.5, 0, 0.5});
  check(Softmax{}, {-inf, 0, -inf}, {0, 1, 0});
  check(Softmax{}, {-inf, -inf, -inf}, {nan, nan, nan});
  check(Softmax{}, {1, nan, 2}, {nan, nan, nan});
  check(Softmax{-1, true}, {1e9, 1e9, -inf}, {-0.69314718F, -0.69314718F, -inf});
  check(Normalize{}, {3e30F, 0, 4e30F}, {0.6F, 0, 0.8F});
  check(Normalize{}, {3e-30F, 0, 4e-30F}, {0.6F, 0, 0.8F});
  check(Normalize{}, {0, 0, 0}, {0, 0, 0});
  check(LayerNormalization{-1, 0}, {1e6 - 1, 1e6, 1e6 + 1}, {-1.2247449F, 0, 1.2247449F});
}

TEST_CASE("normalisations check their types", "[normalization]") {
  const Operand x{{DType::Float32, {Dim::named("n"), Dim::unknown(), 4}}};
  const Operand three{{DType::Float32, {3}}};
  CHECK(inferred(Softmax{}, {{Type::unranked(DType::Int8)}}) == "float32[...]");
  CHECK(inferred(LayerNormalization{1, 0, true}, {x}) ==
        "float32[n, ?, 4]; float32[n, 1, 1]; float32[n, 1, 1]");
  CHECK(errorOf([&] { inferred(Softmax{3}, {x}); }) ==
        "shape: axis 3 is out of range [-3, 2] for rank 3");
  CHECK(errorOf([&] { inferred(LayerNormalization{}, {x, three}); }).starts_with("shape: "));
}

}  // namespace stridewise::testing
