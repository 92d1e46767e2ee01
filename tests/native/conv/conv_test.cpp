#include "ops/conv/conv.h"

#include <cmath>

#include "kernels/conv/conv_winograd.h"
#include "kernels/copy/convert.h"
#include "ops/conv/pool.h"
#include "support/testing.h"

namespace stridewise::testing {
namespace {

constexpr std::array kWindowDTypes{DType::Float32, DType::Float32, DType::Float32, DType::Float64,
                                   DType::Float16};

/// A window with explicit padding, and the spatial sizes of an image that it fits.
struct WindowProblem {
  WindowProblem(Random& random, size_t rank) {
    window.pads.resize(2 * rank);
    for (size_t axis = 0; axis < rank; ++axis) {
      window.kernelShape.push_back(random.between(1, rank == 3 ? 2 : 3));
      window.strides.push_back(random.between(1, 3));
      window.dilations.push_back(random.chance(0.7) ? 1 : 2);
      window.pads[axis] = random.between(0, 2);
      window.pads[rank + axis] = random.between(0, 2);
      const auto extent = static_cast<Index>(window.extent(axis, window.kernelShape[axis]).value());
      spatial.push_back(extent + random.between(0, rank == 3 ? 1 : 4));
    }
  }

  Extents image(Index batch, Index channels) const {
    Extents shape{batch, channels};
    shape.append(spatial.begin(), spatial.end());
    return shape;
  }

  Extents weights(Index first, Index second) const {
    Extents shape{first, second};
    for (const int64_t size : window.kernelShape) shape.push_back(static_cast<Index>(size));
    return shape;
  }

  /// Calls `visit(pixel, tap)` for each tap of the window at `position`, even outside the image.
  /// All three have two leading coordinates; `pixel` copies those of `position`.
  void forEachTap(const Extents& position,
                  const std::function<void(Extents&, Extents&)>& visit) const {
    forEachCoordinate(weights(1, 1), [&](Extents tap) {
      Extents pixel = position;
      for (size_t axis = 0; axis < spatial.size(); ++axis) {
        pixel[axis + 2] =
            static_cast<Index>(position[axis + 2] * window.strides[axis] +
                               tap[axis + 2] * window.dilations[axis] - window.pads[axis]);
      }
      visit(pixel, tap);
    });
  }

  SlidingWindow window;
  Extents spatial;
};

bool isInsideImage(const Extents& pixel, const Extents& shape) {
  for (size_t axis = 2; axis < shape.size(); ++axis) {
    if (pixel[axis] < 0 || pixel[axis] >= shape[axis]) return false;
  }
  return true;
}

double valueAtPixel(const Tensor& tensor, const Extents& at) {
  return tensor.element<double>(positionOf(tensor.shape(), at));
}

void checkConvAgainstNaive(Random& random, const WindowProblem& problem, DType dtype, Index groups,
                           Index channels, Index filters) {
  const Tensor x =
      random.tensor(dtype, problem.image(random.between(1, 2), groups * channels), -1, 1);
  const Tensor w = random.tensor(dtype, problem.weights(groups * filters, channels), -1, 1);
  const Tensor bias = random.chance() ? random.tensor(dtype, {groups * filters}, -1, 1) : Tensor();
  CAPTURE(text(x.type(), w.type(), problem.window.strides, problem.window.pads));
  const Tensor actual =
      evaluate(Conv{problem.window, groups},
               {random.relayout(x), random.relayout(w), bias ? random.relayout(bias) : bias});
  REQUIRE(actual.isContiguous());
  std::vector<double> expected;
  forEachCoordinate(actual.shape(), [&](const Extents& at) {
    double& sum = expected.emplace_back(bias ? bias.element<double>(at[1]) : 0);
    problem.forEachTap(at, [&](Extents& pixel, Extents& tap) {
      if (!isInsideImage(pixel, x.shape())) return;
      for (tap[0] = at[1], tap[1] = 0; tap[1] < channels; ++tap[1]) {
        pixel[1] = at[1] / filters * channels + tap[1];
        sum += valueAtPixel(x, pixel) * valueAtPixel(w, tap);
      }
    });
  });
  REQUIRE(difference(actual, tensorOf(dtype, actual.shape(), expected),
                     dtype == DType::Float16 ? 2e-3 : 5e-5) == "");
}

TEST_CASE("Conv agrees with a naive convolution", "[conv]") {
  Random random(1);
  for (int trial = 0; trial < 90; ++trial) {
    checkConvAgainstNaive(random, WindowProblem(random, trial % 3 + 1), random.pick(kWindowDTypes),
                          random.between(1, 2), random.between(0, 4),
                          random.between(0, trial % 3 == 0 ? 18 : 4));
  }
}

TEST_CASE("Conv splits deep windows and many positions into blocks", "[conv]") {
  Random random(2);
  WindowProblem problem(random, 1);
  problem.spatial = {5};
  for (const int64_t dilation : {1, 2}) {
    problem.window = {{3}, {1}, {dilation}, {1, 0}};
    for (const Index channels : {128, 150, 400}) {
      checkConvAgainstNaive(random, problem, DType::Float32, 1, channels, 3);
    }
  }
  problem.window = {{2, 2}, {1, 1}, {1, 1}, {0, 0, 0, 0}};
  problem.spatial = {13, 14};
  checkConvAgainstNaive(random, problem, DType::Float32, 1, 2, 2);
}

TEST_CASE("depthwise Conv agrees at every channel count around the vector width", "[conv]") {
  Random random(3);
  for (Index channels = 1; channels <= 21; ++channels) {
    WindowProblem problem(random, channels % 3 + 1);
    checkConvAgainstNaive(random, problem, DType::Float32, channels, 1, 1);
    const int64_t stride = channels % 2 + 1;
    problem.window = {{3, 3}, {stride, stride}, {random.between(1, 2), 1}, {1, 1, 1, 1}};
    problem.spatial = {6, random.between(3, 8)};
    checkConvAgainstNaive(random, problem, DType::Float32, channels, 1, 1);
    if (channels > 2) continue;
    problem.window.pads = {0, 1, 0, 0};
    problem.spatial = {5, 24};
    checkConvAgainstNaive(random, problem, DType::Float32, 130, 1, 1);
  }
}

TEST_CASE("depthwise Conv agrees on long lines, and with several filters a channel", "[conv]") {
  Random random(6);
  for (int trial = 0; trial < 36; ++trial) {
    WindowProblem problem(random, 2);
    const int64_t taps = 3 + trial % 3 * 2;
    const int64_t stride = trial % 2 + 1;
    problem.window = {{random.between(1, 3), taps}, {stride, stride}, {1, 1}, {1, taps / 2, 0, 2}};
    problem.spatial = {trial < 4 ? 21 : 3, random.between(16, 26)};
    checkConvAgainstNaive(random, problem, DType::Float32, random.between(1, 19), 1,
                          trial < 30 ? 1 : trial - 29);
  }
}

/// Whether a float32 convolution of this geometry goes through Winograd's method.
bool takesWinograd(const WindowProblem& problem, Index channels, Index filters) {
  const Extents image = problem.image(1, channels);
  const Extents weights = problem.weights(filters, channels);
  const Extents result = evaluate(Conv{problem.window}, {Tensor::zeros(DType::Float32, image),
                                                         Tensor::zeros(DType::Float32, weights)})
                             .shape();
  return kernels::winogradPays(problem.window.over(image, weights, result), filters);
}

TEST_CASE("Winograd's method agrees with a naive convolution", "[conv]") {
  Random random(7);
  const auto check = [&](const SlidingWindow& window, const Extents& spatial, Index channels,
                         Index filters) {
    WindowProblem problem(random, spatial.size());
    problem.window = window;
    problem.spatial = spatial;
    REQUIRE(takesWinograd(problem, channels, filters));
    checkConvAgainstNaive(random, problem, DType::Float32, 1, channels, filters);
  };
  check({{3, 3}, {1, 1}, {1, 1}, {1, 1, 1, 1}}, {13, 11}, 18, 31);
  check({{3, 3}, {1, 1}, {2, 3}, {2, 0, 1, 3}}, {12, 14}, 33, 45);
  check({{5, 5}, {1, 1}, {1, 1}, {2, 2, 2, 2}}, {11, 12}, 11, 16);
  check({{3, 5}, {1, 1}, {1, 1}, {0, 2, 0, 2}}, {10, 15}, 21, 29);
  // More tiles than a block holds, and more channels than are transformed at once.
  check({{5}, {1}, {1}, {0, 0}}, {271}, 30, 32);
  check({{5}, {1}, {1}, {2, 2}}, {63}, 131, 24);
}

TEST_CASE("an infinite pixel reaches only the windows that hold it", "[conv]") {
  Random random(8);
  WindowProblem problem(random, 2);
  problem.window = {{3, 3}, {1, 1}, {1, 1}, {1, 1, 1, 1}};
  problem.spatial = {12, 12};
  REQUIRE(takesWinograd(problem, 16, 32));
  const Tensor x = random.tensor(DType::Float32, problem.image(1, 16), -1, 1);
  const Tensor w = random.tensor(DType::Float32, problem.weights(32, 16), 0.5, 1);
  x.data<float>()[5 * 12 + 6] = INFINITY;
  const std::vector<double> sums = valuesOf(evaluate(Conv{problem.window}, {x, w}));
  CHECK(std::ranges::count(sums, INFINITY) == 32 * 9);
  CHECK(std::ranges::none_of(sums, [](double sum) { return std::isnan(sum); }));
}

TEST_CASE("ConvTranspose agrees with scattering each pixel's patch", "[conv]") {
  Random random(4);
  for (int trial = 0; trial < 45; ++trial) {
    WindowProblem problem(random, trial % 3 + 1);
    for (int64_t& pad : problem.window.pads) pad = std::min<int64_t>(pad, 1);
    for (Index& size : problem.spatial) size = std::clamp<Index>(size, 2, 3);
    const DType dtype = random.pick(kWindowDTypes);
    const Index groups = random.between(1, 2);
    const Index channels = random.between(1, 3);
    const Index filters = random.between(1, 5);
    const Tensor x = random.tensor(dtype, problem.image(2, groups * channels), -1, 1);
    const Tensor w = random.tensor(dtype, problem.weights(groups * channels, filters), -1, 1);
    const Tensor bias = random.tensor(dtype, {groups * filters}, -1, 1);
    const Tensor actual =
        evaluate(ConvTranspose{problem.window, groups, Ints(problem.spatial.size(), trial % 2)},
                 {random.relayout(x), random.relayout(w), random.relayout(bias)});
    std::vector<double> expected;
    forEachCoordinate(actual.shape(),
                      [&](const Extents& at) { expected.push_back(bias.element<double>(at[1])); });
    forEachCoordinate(x.shape(), [&](const Extents& at) {
      problem.forEachTap(at, [&](Extents& pixel, Extents& tap) {
        if (!isInsideImage(pixel, actual.shape())) return;
        for (tap[0] = at[1], tap[1] = 0; tap[1] < filters; ++tap[1]) {
          pixel[1] = at[1] / channels * filters + tap[1];
          expected[positionOf(actual.shape(), pixel)] += valueAtPixel(x, at) * valueAtPixel(w, tap);
        }
      });
    });
    REQUIRE(difference(actual, tensorOf(dtype, actual.shape(), expected), 2e-3) == "");
  }
}

TEST_CASE("pools agree with naive ones, NaN included", "[pool]") {
  Random random(5);
  for (int trial = 0; trial < 66; ++trial) {
    WindowProblem problem(random, trial % 3 + 1);
    problem.window.ceilMode = random.chance();
    const DType dtype = random.pick(kWindowDTypes);
    const Extents shape = problem.image(trial % 3 == 0 ? 2 : 1, trial / 3 + 1);
    auto values = valuesOf(random.tensor(DType::Int8, shape, -9, 9));
    values[random.between(0, std::ssize(values) - 1)] = NAN;
    const Tensor x = random.relayout(tensorOf(dtype, shape, values));
    const bool countsPadding = random.chance();
    const auto divisor =
        countsPadding ? AveragePool::Divisor::PaddedImage : AveragePool::Divisor::Image;
    const Tensors largest = evaluateAll(MaxPool{problem.window, true}, {x});
    const Extents& pooled = largest[0].shape();

    std::vector<double> maxima;
    std::vector<double> indices;
    std::vector<double> means;
    forEachCoordinate(pooled, [&](const Extents& at) {
      double& maximum = maxima.emplace_back(-INFINITY);
      double& index = indices.emplace_back(-1);
      double sum = 0;
      double count = 0;
      problem.forEachTap(at, [&](Extents& pixel, Extents& /*tap*/) {
        bool isPadded = countsPadding;
        for (size_t axis = 2; axis < shape.size(); ++axis) {
          isPadded = isPadded && pixel[axis] < shape[axis] + problem.window.padEnd(axis - 2);
        }
        count += isPadded || isInsideImage(pixel, shape) ? 1 : 0;
        if (!isInsideImage(pixel, shape)) return;
        const double value = values[positionOf(shape, pixel)];
        sum += value;
        if (std::isnan(maximum) || value <= maximum) return;
        maximum = value;
        index = static_cast<double>(positionOf(shape, pixel));
      });
      means.push_back(sum / count);
    });
    CAPTURE(trial);
    REQUIRE(difference(largest[0], tensorOf(dtype, pooled, maxima)) == "");
    REQUIRE(valuesOf(largest[1]) == indices);
    REQUIRE(difference(evaluate(MaxPool{problem.window}, {x}), largest[0]) == "");
    REQUIRE(difference(evaluate(AveragePool{problem.window, divisor}, {x}),
                       tensorOf(dtype, pooled, means), 2e-3) == "");
  }
}

TEST_CASE("windows infer sizes from names, and refuse what cannot work", "[conv]") {
  const auto conv = [](const Conv& op, const Dims& x, const Dims& w) {
    return inferred(op, {{{DType::Float32, x}}, {{DType::Float32, w}}});
  };
  const Dim n = Dim::named("n");
  CHECK(conv({{.pads = {1, 1}}}, {1, 3, n}, {8, 3, 3}) == "float32[1, 8, n]");
  CHECK(conv({{.strides = {2}, .autoPad = AutoPad::SameLower}}, {n, 3, 7}, {8, 3, 4}) ==
        "float32[n, 8, 4]");
  CHECK(inferred(MaxPool{{.kernelShape = {1}, .strides = {2}, .ceilMode = true}},
                 {{{DType::UInt8, {1, 1, 2}}}}) == "uint8[1, 1, 1]");

  const auto refusal = [&](const Conv& op, const Dims& x, const Dims& w) {
    return errorOf([&] { conv(op, x, w); });
  };
  CHECK(refusal({}, {1, 4, 5}, {8, 3, 3}) ==
        "shape: the input float32[1, 4, 5] has 4 channels, but the weights float32[8, 3, 3] with "
        "group 1 take 3");
  CHECK(refusal({{}, 2}, {1, 6, 5}, {7, 3, 3}) ==
        "shape: the weights float32[7, 3, 3] do not divide into 2 groups");
  CHECK(refusal({}, {1, 3, 2}, {8, 3, 3}) ==
        "shape: a window of 3 does not fit axis 2, of size 2 with padding 0 and 0");
  CHECK(refusal({{.strides = {0}}}, {1, 3, 5}, {8, 3, 3}) ==
        "value: strides [0] must lie between 1 and 2147483647");
  CHECK(refusal({{.pads = {1}}}, {1, 3, 5}, {8, 3, 3}) == "shape: pads [1] must have 2 values");
  CHECK(refusal({{.dilations = {kMaxElements}}}, {1, 3, 5}, {8, 3, 3}).starts_with("memory: "));
}

}  // namespace
}  // namespace stridewise::testing
