#include "ops/image/resize.h"

#include <cmath>

#include "kernels/copy/convert.h"
#include "support/testing.h"

namespace stridewise::testing {
namespace {

double naiveFilter(const Resize& op, double distance) {
  const double t = std::fabs(distance);
  if (op.mode == Resize::Mode::Linear) return t < 1 ? 1 - t : 0;
  const double a = op.cubicCoefficient;
  if (t <= 1) return (a + 2) * t * t * t - (a + 3) * t * t + 1;
  return t < 2 ? a * t * t * t - 5 * a * t * t + 8 * a * t - 4 * a : 0;
}

/// One axis of a float64 tensor, with half-pixel coordinates.
Tensor naiveResizeAxis(const Resize& op, const Tensor& x, size_t axis, Index size) {
  const Index old = x.dim(axis);
  Extents shape = x.shape();
  shape[axis] = size;
  const double squeeze = op.antialias && size < old ? static_cast<double>(size) / old : 1;
  std::vector<double> values;
  forEachCoordinate(shape, [&](Extents at) {
    const double centre = (at[axis] + 0.5) * old / size - 0.5;
    const auto read = [&](Index i) {
      at[axis] = std::clamp<Index>(i, 0, old - 1);
      return x.element<double>(positionOf(x.shape(), at));
    };
    if (op.mode == Resize::Mode::Nearest) {
      values.push_back(read(static_cast<Index>(std::ceil(centre - 0.5))));
      return;
    }
    double sum = 0;
    double total = 0;
    for (Index i = -2 * old - 2; i < 3 * old + 2; ++i) {
      const double weight = naiveFilter(op, (i - centre) * squeeze);
      if (weight == 0 || (op.excludeOutside && (i < 0 || i >= old))) continue;
      sum += weight * read(i);
      total += weight;
    }
    values.push_back(sum / total);
  });
  return Tensor::of(shape, values);
}

Tensor resizedTo(const Resize& op, const Tensor& x, const Ints& sizes) {
  return evaluate(op, {x, Tensor(), Tensor(), Tensor::ofInts(sizes)});
}

TEST_CASE("resize matches a naive filter over any axes, dtype and layout", "[resize]") {
  Random random(1);
  for (int trial = 0; trial < 400; ++trial) {
    CAPTURE(trial);
    const Resize op{.mode = static_cast<Resize::Mode>(trial % 3),
                    .antialias = random.chance(0.3),
                    .excludeOutside = random.chance(0.3)};
    const DType dtype =
        random.pick(std::array{DType::UInt8, DType::UInt8, DType::Int16, DType::Int32,
                               DType::Float16, DType::Float32, DType::Float32, DType::Float64});
    const size_t rank = random.between(1, 4);
    Extents shape = random.shape(rank, 1, rank < 3 ? 19 : 5);
    if (rank == 2 && trial % 5 == 0) shape = {3, 67};
    const Tensor x = random.tensor(dtype, shape, 0, 255);
    Tensor expected = kernels::converted(x, DType::Float64);
    Ints sizes;
    for (size_t axis = 0; axis < rank; ++axis) {
      sizes.push_back(random.chance(0.4) ? x.dim(axis) : random.between(1, rank < 3 ? 21 : 7));
      expected = naiveResizeAxis(op, expected, axis, sizes.back());
    }
    const Tensor actual = resizedTo(op, random.chance() ? x : random.relayout(x), sizes);
    REQUIRE(actual.dtype() == dtype);
    REQUIRE(actual.shape() == expected.shape());
    const double tolerance = isInteger(dtype) ? 0.5001 : dtype == DType::Float16 ? 0.13 : 2e-4;
    double worst = 0;
    for (Index i = 0; i < actual.size(); ++i) {
      double exact = expected.element<double>(i);
      if (dtype == DType::UInt8) exact = std::clamp(exact, 0.0, 255.0);
      const double error = std::fabs(actual.element<double>(i) - exact);
      if (!(error <= worst)) worst = error;
    }
    REQUIRE(worst <= tolerance);
  }
}

TEST_CASE("in a graph, resize keeps a channels-last layout", "[resize]") {
  Random random(2);
  const Tensor x = random.tensor(DType::Float32, {1, 4, 5, 6}).permuted({0, 3, 1, 2});
  const Tensor scales = tensorOf(DType::Float32, {4}, {1, 1, 2, 2});
  for (const Resize::Mode mode : {Resize::Mode::Nearest, Resize::Mode::Linear}) {
    const Resize op{.mode = mode};
    const std::array<const Tensor*, 3> inputs{&x, nullptr, &scales};
    const Types types = inferFor(op, inputs);
    Outputs outputs(types, {.anyLayout = true, .expiringInputs = 0});
    op.run(inputs, outputs);
    const Tensor result = outputs.take()[0];
    CHECK(result.stride(1) == 1);
    CHECK(difference(result, evaluate(op, {x, Tensor(), scales})) == "");
  }
}

TEST_CASE("a crop fills what lies outside, also for a region that is not finite", "[resize]") {
  const Resize op{.mode = Resize::Mode::Linear,
                  .coordinates = Resize::Coordinates::CropAndResize,
                  .extrapolationValue = -1};
  const auto crop = [&](double start, double end) {
    return valuesOf(
        evaluate(op, {tensorOf(DType::Float32, {3}, {0, 10, 20}),
                      tensorOf(DType::Float32, {2}, {start, end}), Tensor(), Tensor::ofInts({5})}));
  };
  CHECK(crop(0.25, 1.25) == std::vector<double>{5, 10, 15, 20, -1});
  CHECK(crop(1, 0) == std::vector<double>{20, 15, 10, 5, 0});
  CHECK(crop(NAN, INFINITY) == std::vector<double>(5, -1));
}

TEST_CASE("resize infers sizes from scales, and refuses what cannot be", "[resize]") {
  const Operand x{{DType::Float32, {Dim::named("n"), 10, Dim::named("h"), Dim::named("w")}}};
  const Tensor factors = tensorOf(DType::Float32, {4}, {1, 0.7, 2, 1.5});
  const Operand none{{DType::Float32, {0}}};
  CHECK(inferred(Resize{}, {x, none, {factors.type(), &factors}}) == "float32[n, 7, 2*h, ?]");
  CHECK(inferred(Resize{.axes = Ints{-1}}, {x, none, none, {{DType::Int64, {1}}}}) ==
        "float32[n, 10, h, ?]");

  const Tensor image = Tensor::zeros(DType::Float32, {2, 0});
  CHECK(errorOf([&] { resizedTo({}, image, {2, 3}); }) ==
        "shape: cannot resize the empty axis 1 to 3");
  CHECK(errorOf([&] { resizedTo({}, image, {2}); }) ==
        "shape: the sizes must have 2 entries, not 1");
  CHECK(errorOf([&] { resizedTo({}, image, {-2, 0}); }) ==
        "shape: the sizes [-2, 0] must not be negative");
  CHECK(errorOf([&] { evaluate(Resize{}, {image}); }) ==
        "value: exactly one of the scales and the sizes must be given");
  CHECK(errorOf([&] {
          evaluate(Resize{}, {image, Tensor(), tensorOf(DType::Float32, {2}, {1, 0})});
        }) == "value: a scale must be above 0 and at most 2^31, not 0");
}

}  // namespace
}  // namespace stridewise::testing
