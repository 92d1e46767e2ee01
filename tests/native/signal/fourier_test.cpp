#include "ops/signal/fourier.h"

#include <complex>
#include <numbers>

#include "support/testing.h"

namespace stridewise::testing {
namespace {

/// Of [lines, length, 1 or 2].
Tensor naiveDft(const Tensor& x, bool inverse) {
  const Index length = x.dim(1);
  const std::vector<double> given = valuesOf(x);
  std::vector<double> parts;
  forEachCoordinate({x.dim(0), length}, [&](const Extents& bin) {
    std::complex<double> sum;
    for (Index i = 0; i < length; ++i) {
      const Index at = (bin[0] * length + i) * x.dim(2);
      const double turns = static_cast<double>(i * bin[1] % length) / static_cast<double>(length);
      sum += std::complex(given[at], x.dim(2) == 2 ? given[at + 1] : 0) *
             std::polar(1.0, (inverse ? 2 : -2) * std::numbers::pi * turns);
    }
    if (inverse) sum /= static_cast<double>(length);
    parts.insert(parts.end(), {sum.real(), sum.imag()});
  });
  return tensorOf(x.dtype(), {x.dim(0), length, 2}, parts);
}

TEST_CASE("the transform of every length agrees with its sum", "[signal]") {
  Random random(1);
  std::vector<Index> lengths{122, 127, 134, 201, 256, 400};
  for (Index length = 1; length <= 70; ++length) lengths.push_back(length);
  for (const Index length : lengths) {
    for (const DType dtype : {DType::Float32, DType::Float64}) {
      const double tolerance = dtype == DType::Float32 ? 2e-5 : 1e-13;
      const Index lines = random.pick(std::array{1, 2, 4, 5});
      const auto signal = [&](Index parts) {
        return random.relayout(random.tensor(dtype, {lines, length, parts}, -1, 1));
      };
      CAPTURE(length, lines, text(dtype));
      for (const Tensor& x : {signal(1), signal(2)}) {
        const bool inverse = random.chance();
        REQUIRE(difference(evaluate(Dft{1, inverse}, {x}), naiveDft(x, inverse), tolerance) == "");
      }
      const Tensor real = signal(1);
      const Tensor half = evaluate(Dft{1, false, true}, {real});
      REQUIRE(difference(half, naiveDft(real, false).narrowed(1, 0, length / 2 + 1), tolerance) ==
              "");
      REQUIRE(difference(evaluate(Dft{1, true, true}, {half, Tensor::scalar<int64_t>(length)}),
                         real, tolerance) == "");
    }
  }
}

}  // namespace
}  // namespace stridewise::testing
