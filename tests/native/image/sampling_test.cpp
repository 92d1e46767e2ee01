#include <cmath>

#include "ops/image/grid_sample.h"
#include "ops/image/roi_pool.h"
#include "support/testing.h"

namespace stridewise::testing {
namespace {

using Sampling = kernels::GridSampling;

/// The sum of all pixels of a plane, each under a tent that peaks at the point.
double underTent(const Tensor& x, Index image, Index channel, double row, double column) {
  double sum = 0;
  forEachCoordinate({x.dim(2), x.dim(3)}, [&](const Extents& at) {
    const auto tent = [](double distance) { return std::max(1 - std::fabs(distance), 0.0); };
    sum += tent(row - static_cast<double>(at[0])) * tent(column - static_cast<double>(at[1])) *
           x.element<double>(positionOf(x.shape(), {image, channel, at[0], at[1]}));
  });
  return sum;
}

TEST_CASE("GridSample matches tents, for every count of channels around a vector", "[sampling]") {
  Random random(1);
  for (Index channels = 1; channels <= 37; ++channels) {
    const DType dtype = channels % 3 == 0 ? DType::Float64 : DType::Float32;
    const Tensor x = random.tensor(dtype, {2, channels, random.between(1, 4), 3}, -1, 1);
    const Tensor grid = random.tensor(dtype, {2, 5, 2}, -2, 4);
    const bool clamps = random.chance();
    const GridSample op{Sampling::Mode::Linear,
                        clamps ? Sampling::Padding::Border : Sampling::Padding::Zeros,
                        Sampling::Span::Pixels};
    std::vector<double> expected;
    forEachCoordinate({2, channels, 5}, [&](const Extents& at) {
      const auto place = [&](Index axis) {
        const auto given = grid.element<double>(positionOf(grid.shape(), {at[0], at[2], axis}));
        return clamps ? std::clamp(given, 0.0, static_cast<double>(x.dim(2 + axis) - 1)) : given;
      };
      expected.push_back(underTent(x, at[0], at[1], place(0), place(1)));
    });
    REQUIRE(difference(evaluate(op, {random.relayout(x), random.relayout(grid)}),
                       tensorOf(dtype, {2, channels, 5}, expected), 1e-6) == "");
  }
}

TEST_CASE("GridSample stays inside the image for any coordinate", "[sampling]") {
  const Tensor x = Tensor::of<float>({1, 1, 3}, {5, 5, 5});
  const Tensor grid = Tensor::of<float>({1, 5, 1}, {NAN, INFINITY, -INFINITY, 3e38F, -1e10F});
  for (const auto mode : {Sampling::Mode::Nearest, Sampling::Mode::Linear, Sampling::Mode::Cubic}) {
    for (const auto padding :
         {Sampling::Padding::Zeros, Sampling::Padding::Border, Sampling::Padding::Reflection}) {
      const std::vector<float> level(5, padding == Sampling::Padding::Zeros ? 0 : 5);
      CHECK(difference(evaluate(GridSample{mode, padding}, {x, grid}), Tensor::of({1, 1, 5}, level),
                       1e-6) == "");
    }
  }
}

TEST_CASE("a region's bins average their samples, or take their largest pixel", "[sampling]") {
  Random random(2);
  const Tensor region = Tensor::of<float>({1, 4}, {1, 0, 4, 2});
  for (Index channels = 1; channels <= 21; ++channels) {
    const Tensor x = random.tensor(DType::Float32, {2, channels, 4, 6}, -1, 1);
    std::vector<double> means;
    std::vector<double> maxima;
    for (Index channel = 0; channel < channels; ++channel) {
      double& mean = means.emplace_back(0);
      double& largest = maxima.emplace_back(-1);
      forEachCoordinate({3, 4}, [&](const Extents& at) {
        const auto row = static_cast<double>(at[0]);
        const auto column = static_cast<double>(at[1]);
        largest = std::max(largest, underTent(x, 1, channel, row, column + 1));
        if (row < 2 && column < 3) mean += underTent(x, 1, channel, row + 0.5, column + 1.5) / 6;
      });
    }
    const auto pooled = [&](RoiPool::Mode mode) {
      return evaluate(RoiPool{mode}, {random.relayout(x), region, Tensor::ofInts({1})});
    };
    REQUIRE(difference(pooled(RoiPool::Mode::Mean),
                       tensorOf(DType::Float32, {1, channels, 1, 1}, means), 1e-6) == "");
    REQUIRE(difference(pooled(RoiPool::Mode::LargestPixel),
                       tensorOf(DType::Float32, {1, channels, 1, 1}, maxima)) == "");
  }
}

TEST_CASE("a region may be vast or no number, but its image must exist", "[sampling]") {
  const Tensor x = Tensor::of<float>({1, 1, 1, 2}, {1, 1});
  const Tensor regions =
      Tensor::of<float>({3, 4}, {-1e9F, -1e9F, 1e9F, 1e9F, NAN, 0, 1, 1, 0, 0, INFINITY, 3e38F});
  CHECK(difference(evaluate(RoiPool{}, {x, regions, Tensor::ofInts({0, 0, 0})}),
                   Tensor::zeros(DType::Float32, {3, 1, 1, 1}), 1e-9) == "");
  CHECK(errorOf([&] { evaluate(RoiPool{}, {x, regions, Tensor::ofInts({0, 1, 0})}); }) ==
        "index: region 1 is in image 1 of a batch of 1");
}

}  // namespace
}  // namespace stridewise::testing
