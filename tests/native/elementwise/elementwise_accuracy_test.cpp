#include <bit>
#include <cmath>
#include <numbers>

#include "ops/elementwise/elementwise.h"
#include "support/testing.h"

// The bounds here are those that docs/numerics.md states.
namespace stridewise::testing {
namespace {

/// Every exponent and sign, closely where functions bend, and the special values.
Tensor floatsAcrossTheRange() {
  std::vector<float> values{0,       0x1p-149F,       0x1p-126F, 88.72283F, 88.72284F,
                            103.97F, 0x1.fffffep127F, INFINITY,  NAN};
  for (uint32_t bits = 0; bits < 0x7f800000;) {
    values.push_back(std::bit_cast<float>(bits));
    bits += values.back() > 0x1p-6F && values.back() < 128 ? 1009 : 65521;
  }
  for (int quarterTurns = 1; quarterTurns < 1'000'000; quarterTurns += quarterTurns / 500 + 1) {
    values.push_back(static_cast<float>(quarterTurns * std::numbers::pi / 2));
  }
  for (const float value : std::vector(values)) values.push_back(-value);
  return Tensor::of({static_cast<Index>(values.size())}, values);
}

struct ErrorBound {
  double ulps = 0;
  double timesInput = 0;
  bool mayFlushToZero = false;

  bool allows(float x, float actual, double exact) const {
    if (std::isnan(exact)) return std::isnan(actual);
    if (std::fabs(exact) >= 0x1.ffffffp127) return actual == exact * INFINITY;
    if (mayFlushToZero && actual == 0 && exact < 0x1p-126) return true;
    const double ulp = std::ldexp(1.0, std::max(std::ilogb(exact), -126) - 23);
    return std::fabs(actual - exact) <=
           ulps * ulp + (std::isfinite(x) ? timesInput * std::fabs(x) : 0);
  }
};

/// Calls `check(a, b, result)` for every ordered pair of the values.
template <class Check>
void forEachPairResult(BinaryKind kind, const std::vector<float>& values, const Check& check) {
  const Index count = std::ssize(values);
  const Tensor results =
      evaluate(Binary{kind}, {Tensor::of({count, 1}, values), Tensor::of({count}, values)});
  const float* result = results.data<float>();
  for (const float a : values) {
    for (const float b : values) check(a, b, *result++);
  }
}

double gatedExactly(double x, double gate) { return gate == 0 ? 0 : x * gate; }

TEST_CASE("float32 transcendentals keep their error bounds", "[elementwise]") {
  struct Function {
    UnaryKind kind;
    double (*exact)(double);
    ErrorBound bound;
  };
  const std::vector<Function> functions{
      {UnaryKind::Sqrt, [](double x) { return std::sqrt(x); }, {0.5}},
      {UnaryKind::Exp, [](double x) { return std::exp(x); }, {1.5}},
      {UnaryKind::Log, [](double x) { return std::log(x); }, {1.5}},
      {UnaryKind::Log10, [](double x) { return std::log10(x); }, {3}},
      {UnaryKind::Sin, [](double x) { return std::sin(x); }, {3}},
      {UnaryKind::Cos, [](double x) { return std::cos(x); }, {3}},
      {UnaryKind::Tanh, [](double x) { return std::tanh(x); }, {3}},
      {UnaryKind::Atan, [](double x) { return std::atan(x); }, {3}},
      {UnaryKind::Asin, [](double x) { return std::asin(x); }, {5}},
      {UnaryKind::Acos, [](double x) { return std::acos(x); }, {5}},
      {UnaryKind::Erf, [](double x) { return std::erf(x); }, {8}},
      {UnaryKind::Sigmoid, [](double x) { return 1 / (1 + std::exp(-x)); }, {4, 0, true}},
      {UnaryKind::Softplus,
       [](double x) { return x > 50 ? x : std::log1p(std::exp(x)); },
       {4, 0, true}},
      {UnaryKind::Gelu,
       [](double x) { return gatedExactly(x, std::erfc(-x / std::numbers::sqrt2) / 2); },
       {1, 4e-7}},
      {UnaryKind::GeluTanh,
       [](double x) {
         const double inner = std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x);
         return gatedExactly(x, (1 + std::tanh(inner)) / 2);
       },
       {1, 3e-7}},
  };
  const Tensor inputs = floatsAcrossTheRange();
  for (const auto& [kind, exact, bound] : functions) {
    const Tensor results = evaluate(Unary{kind}, {inputs});
    for (Index i = 0; i < inputs.size(); ++i) {
      const float x = inputs.data<float>()[i];
      const float y = results.data<float>()[i];
      if (!bound.allows(x, y, exact(x)))
        FAIL(text(Unary{kind}.name(), "(", double{x}, ") gave ", double{y}, " for ", exact(x)));
    }
  }
}

TEST_CASE("float32 log10 is exact for powers of ten", "[elementwise]") {
  for (int power = -37; power <= 38; ++power) {
    const Tensor x = Tensor::of({1}, std::vector{static_cast<float>(std::pow(10.0, power))});
    CHECK(evaluate(Unary{UnaryKind::Log10}, {x}).data<float>()[0] == static_cast<float>(power));
  }
}

TEST_CASE("GELU's negative tail is within ONNX's tolerance", "[elementwise]") {
  const Tensor inputs = Random(1).tensor(DType::Float32, {4000}, -7, -2);
  const std::vector<double> results = valuesOf(evaluate(Unary{UnaryKind::Gelu}, {inputs}));
  for (Index i = 0; i < inputs.size(); ++i) {
    const double x = inputs.data<float>()[i];
    const double exact = x * std::erfc(-x / std::numbers::sqrt2) / 2;
    CAPTURE(x);
    REQUIRE(std::fabs(results[i] - exact) <= 1e-7 + 1e-3 * std::fabs(exact));
  }
}

TEST_CASE("float32 powers keep their error bound and the special cases of C", "[elementwise]") {
  const Tensor all = floatsAcrossTheRange();
  std::vector<float> values{0,
                            1,
                            2,
                            0x1p-149F,
                            0x1.fffffep127F,
                            0x1.000002p0F,
                            0x1.fffffep-1F,
                            16777215,
                            2.2F,
                            0.5F,
                            3,
                            4,
                            5,
                            10,
                            1e9F,
                            INFINITY,
                            NAN};
  for (const float value : std::vector(values)) values.push_back(-value);
  for (Index i = 0; i < all.size(); i += 997) values.push_back(all.data<float>()[i]);
  forEachPairResult(BinaryKind::Pow, values, [](float base, float exponent, float y) {
    const double exact = std::pow(double{base}, double{exponent});
    const bool hasSign = std::isnan(exact) || std::signbit(exact) == std::signbit(y);
    if (!hasSign || !ErrorBound{exponent == 3 ? 1.5 : 0.51}.allows(base, y, exact)) {
      FAIL(text(double{base}, " ** ", double{exponent}, " gave ", double{y}, " for ", exact));
    }
  });
}

TEST_CASE("float32 remainders are exact", "[elementwise]") {
  std::vector<float> values{0,       0x1p-149F, 0.1F,     1,  3, 16777215, 0x1.fffffep27F,
                            0x1p28F, 1e30F,     INFINITY, NAN};
  Random random(1);
  for (int i = 0; i < 200; ++i)
    values.push_back(std::ldexp(static_cast<float>(random.between(1, 16777215)),
                                static_cast<int>(random.between(-35, 5))));
  for (const float value : std::vector(values)) values.push_back(-value);
  forEachPairResult(BinaryKind::FMod, values, [](float a, float b, float y) {
    const float exact = std::fmod(a, b);
    if (std::isnan(exact) ? !std::isnan(y)
                          : std::bit_cast<uint32_t>(y) != std::bit_cast<uint32_t>(exact)) {
      FAIL(text(double{a}, " % ", double{b}, " gave ", double{y}));
    }
  });
}

TEST_CASE("saturating functions reach their limits and never pass them", "[elementwise]") {
  const Tensor inputs = floatsAcrossTheRange();
  for (const UnaryKind kind :
       {UnaryKind::Tanh, UnaryKind::Erf, UnaryKind::Sigmoid, UnaryKind::Sin, UnaryKind::Cos}) {
    const Tensor results = evaluate(Unary{kind}, {inputs});
    CHECK(std::none_of(results.data<float>(), results.data<float>() + results.size(),
                       [](float y) { return std::fabs(y) > 1; }));
  }
  const Tensor far = tensorOf(DType::Float32, {4}, {-INFINITY, -200, 200, INFINITY});
  CHECK(valuesOf(evaluate(Unary{UnaryKind::Tanh}, {far})) == std::vector<double>{-1, -1, 1, 1});
  CHECK(valuesOf(evaluate(Unary{UnaryKind::Erf}, {far})) == std::vector<double>{-1, -1, 1, 1});
  CHECK(valuesOf(evaluate(Unary{UnaryKind::Sigmoid}, {far})) == std::vector<double>{0, 0, 1, 1});
}

}  // namespace
}  // namespace stridewise::testing
