#include "ops/elementwise/elementwise.h"

#include <cmath>

#include "ops/norm/batch_norm.h"
#include "support/testing.h"

namespace stridewise::testing {
namespace {

double naiveUnary(const Unary& op, double x) {
  switch (op.kind) {
    case UnaryKind::Neg:
      return -x;
    case UnaryKind::Abs:
      return std::fabs(x);
    case UnaryKind::Sign:
      return std::isnan(x) ? x : (x > 0) - (x < 0);
    case UnaryKind::Floor:
      return std::floor(x);
    case UnaryKind::Ceil:
      return std::ceil(x);
    case UnaryKind::Round:
      return std::nearbyint(x);
    case UnaryKind::Relu:
      return x < 0 ? 0 : x;
    case UnaryKind::Sqrt:
      return std::sqrt(x);
    case UnaryKind::Reciprocal:
      return 1 / x;
    case UnaryKind::Exp:
      return std::exp(x);
    case UnaryKind::Log:
      return std::log(x);
    case UnaryKind::Sin:
      return std::sin(x);
    case UnaryKind::Cos:
      return std::cos(x);
    case UnaryKind::Tanh:
      return std::tanh(x);
    case UnaryKind::Erf:
      return std::erf(x);
    case UnaryKind::Sigmoid:
      return 1 / (1 + std::exp(-x));
    case UnaryKind::Softplus:
      return std::log(1 + std::exp(x));
    case UnaryKind::Gelu:
      return x / 2 * (1 + std::erf(x / std::sqrt(2)));
    case UnaryKind::GeluTanh:
      return x / 2 * (1 + std::tanh(std::sqrt(2 / std::acos(-1)) * (x + 0.044715 * x * x * x)));
    case UnaryKind::LeakyRelu:
      return x < 0 ? op.alpha * x : x;
    case UnaryKind::HardSigmoid:
      return std::clamp(op.alpha * x + op.beta, 0.0, 1.0);
    case UnaryKind::HardSwish:
      return x * std::clamp(x / 6 + 0.5, 0.0, 1.0);
    case UnaryKind::Elu:
      return x < 0 ? op.alpha * (std::exp(op.beta * x) - 1) : x;
    case UnaryKind::Tan:
      return std::tan(x);
    case UnaryKind::Asin:
      return std::asin(x);
    case UnaryKind::Acos:
      return std::acos(x);
    case UnaryKind::Atan:
      return std::atan(x);
    case UnaryKind::Sinh:
      return std::sinh(x);
    case UnaryKind::Cosh:
      return std::cosh(x);
    case UnaryKind::Asinh:
      return std::asinh(x);
    case UnaryKind::Acosh:
      return std::acosh(x);
    case UnaryKind::Atanh:
      return std::atanh(x);
    case UnaryKind::Expm1:
      return std::expm1(x);
    case UnaryKind::Log1p:
      return std::log1p(x);
    case UnaryKind::Log10:
      return std::log10(x);
    case UnaryKind::IsNaN:
      return std::isnan(x);
    case UnaryKind::IsInf:
      return std::isinf(x);
    case UnaryKind::Not:
      break;
  }
  return x == 0;
}

double naiveBinary(BinaryKind kind, double a, double b, bool isWhole) {
  const bool dividesByZero = isWhole && b == 0;
  switch (kind) {
    case BinaryKind::Add:
      return a + b;
    case BinaryKind::Sub:
      return a - b;
    case BinaryKind::Mul:
      return a * b;
    case BinaryKind::Div:
    case BinaryKind::TruncDiv:
      return dividesByZero ? 0 : a / b;
    case BinaryKind::Pow:
    case BinaryKind::TruncPow:
      return std::pow(a, b);
    case BinaryKind::Mod: {
      const double rest = dividesByZero ? 0 : std::fmod(a, b);
      return rest * b < 0 ? rest + b : rest;
    }
    case BinaryKind::FMod:
      return dividesByZero ? 0 : std::fmod(a, b);
    case BinaryKind::Max:
      return std::isnan(a) || std::isnan(b) ? NAN : std::max(a, b);
    case BinaryKind::Min:
      return std::isnan(a) || std::isnan(b) ? NAN : std::min(a, b);
    case BinaryKind::PRelu:
      return a < 0 ? a * b : a;
    case BinaryKind::Atan2:
      return std::atan2(a, b);
    case BinaryKind::BitAnd:
      return static_cast<int>(a) & static_cast<int>(b);
    case BinaryKind::BitOr:
      return static_cast<int>(a) | static_cast<int>(b);
    case BinaryKind::BitXor:
      return static_cast<int>(a) ^ static_cast<int>(b);
    case BinaryKind::ShiftLeft:
      return b < 0 ? 0 : a * std::exp2(b);
    case BinaryKind::ShiftRight:
      return std::floor(a / std::exp2(b < 0 ? 64 : b));
    case BinaryKind::Equal:
      return a == b;
    case BinaryKind::NotEqual:
      return a != b;
    case BinaryKind::Less:
      return a < b;
    case BinaryKind::LessOrEqual:
      return a <= b;
    case BinaryKind::Greater:
      return a > b;
    case BinaryKind::GreaterOrEqual:
      return a >= b;
    case BinaryKind::And:
      return a != 0 && b != 0;
    case BinaryKind::Or:
      return a != 0 || b != 0;
    case BinaryKind::Xor:
      break;
  }
  return (a != 0) != (b != 0);
}

/// Empty if `actual` holds `exactAt` of each position, wrapped or rounded to its dtype.
std::string differenceFromExact(const Tensor& actual, const std::function<double(Index)>& exactAt) {
  const Tensor expected = Tensor::empty(actual.dtype(), actual.shape());
  visitDType(actual.dtype(), [&]<class T>() {
    for (Index i = 0; i < actual.size(); ++i) {
      expected.data<T>()[i] = isInteger(actual.dtype())
                                  ? convertElement<T>(static_cast<int64_t>(exactAt(i)))
                                  : convertElement<T>(exactAt(i));
    }
  });
  const double tolerance = actual.itemSize() == 2 ? 1e-3 : actual.itemSize() == 4 ? 1e-6 : 1e-13;
  return difference(actual, expected, isFloat(actual.dtype()) ? tolerance : 0);
}

std::string unaryMismatch(const Unary& op, const Tensor& x) {
  return differenceFromExact(evaluate(op, {x}),
                             [&](Index i) { return naiveUnary(op, x.element<double>(i)); });
}

std::string binaryMismatch(BinaryKind kind, const Tensor& a, const Tensor& b) {
  const Tensor result = evaluate(Binary{kind}, {a, b});
  const Tensor left = a.broadcastTo(result.shape());
  const Tensor right = b.broadcastTo(result.shape());
  return differenceFromExact(result, [&](Index i) {
    return naiveBinary(kind, left.element<double>(i), right.element<double>(i),
                       isInteger(result.dtype()));
  });
}

/// Small values, with ties between operands, and for floats a NaN.
Tensor smallValues(Random& random, DType dtype, const Extents& shape, bool hasNegatives = true) {
  std::vector<double> values(static_cast<size_t>(Tensor::empty(dtype, shape).size()));
  for (double& value : values) value = random.between(hasNegatives ? -12 : 0, 12) / 2.0;
  if (isFloat(dtype) && !values.empty()) values[values.size() / 2] = NAN;
  return tensorOf(dtype, shape, values);
}

TEST_CASE("each unary kind matches a naive loop in every dtype", "[elementwise]") {
  Random random(1);
  for (int kind = 0; kind <= static_cast<int>(UnaryKind::Not); ++kind) {
    const Unary op{static_cast<UnaryKind>(kind), 0.25F, 0.5F};
    for (const DType dtype : kAllDTypes) {
      if (dtype == DType::Bool && (op.kind == UnaryKind::Neg || op.kind == UnaryKind::Sign))
        continue;
      CAPTURE(kind, text(dtype));
      REQUIRE(unaryMismatch(op, smallValues(random, dtype, {random.between(16, 50)})) == "");
      const Extents shape = random.shape(random.between(0, 3), 0, 5);
      REQUIRE(unaryMismatch(op, random.relayout(smallValues(random, dtype, shape))) == "");
    }
  }
}

TEST_CASE("each binary kind matches a naive loop for every pair of dtypes", "[elementwise]") {
  Random random(2);
  for (int number = 0; number <= static_cast<int>(BinaryKind::Xor); ++number) {
    const auto kind = static_cast<BinaryKind>(number);
    for (const DType left : kAllDTypes) {
      for (const DType right : kAllDTypes) {
        if (kind == BinaryKind::Sub && promote(left, right) == DType::Bool) continue;
        if (isBitwise(kind) && !isInteger(promote(left, right))) continue;
        // Powers that change dtype on their way out have a test of their own.
        if (kind == BinaryKind::TruncPow && left != right) continue;
        CAPTURE(number, text(left), text(right));
        const Extents shape{random.between(1, 40)};
        const Tensor b =
            smallValues(random, right, random.chance(0.8) ? shape : Extents{}, !isPower(kind));
        REQUIRE(binaryMismatch(kind, smallValues(random, left, shape), b) == "");
      }
    }
  }
}

TEST_CASE("rows of every length around a group are right, also in place", "[elementwise]") {
  Random random(3);
  for (const DType dtype : {DType::UInt8, DType::Int16, DType::Float32, DType::Float64}) {
    for (Index length = 0; length <= 50; ++length) {
      CAPTURE(text(dtype), length);
      const Tensor a = smallValues(random, dtype, {length});
      const Tensor b = smallValues(random, dtype, {length + 1}).narrowed(0, 1, length);
      REQUIRE(binaryMismatch(BinaryKind::Less, a, b) == "");
      REQUIRE(binaryMismatch(BinaryKind::Sub, a, b) == "");

      const Binary op{BinaryKind::Sub};
      const Tensor expected = evaluate(op, {a, b});
      const std::array inputs{&a, &b};
      const Types types = inferFor(op, inputs);
      Outputs outputs(types, {.anyLayout = true, .expiringInputs = 1});
      op.run(inputs, outputs);
      REQUIRE(difference(a, expected) == "");
    }
  }
}

TEST_CASE("broadcasting is right for random layouts, short rows and long", "[elementwise]") {
  Random random(4);
  const auto operandOf = [&](Extents shape) {
    for (Index& size : shape) size = random.chance(0.3) ? 1 : size;
    if (!shape.empty() && random.chance(0.3)) shape.eraseAt(0);
    const Tensor x = smallValues(
        random, random.pick(std::array{DType::UInt8, DType::Float32, DType::Float32, DType::Int64}),
        shape);
    return random.chance() ? x : random.relayout(x);
  };
  for (int trial = 0; trial < 300; ++trial) {
    Extents shape = random.shape(random.between(0, 4), trial % 20 == 0 ? 0 : 1, 4);
    if (trial % 3 == 0) {
      shape = random.shape(2, 1, 3);
      shape.insertAt(random.between(0, 2), random.pick(std::array{31, 32, 33, 199, 200, 1025}));
    }
    CAPTURE(trial);
    const BinaryKind kind = random.pick(std::array{BinaryKind::Sub, BinaryKind::Greater});
    REQUIRE(binaryMismatch(kind, operandOf(shape), operandOf(shape)) == "");
  }
  for (int trial = 0; trial < 60; ++trial) {
    const Extents shape{random.between(15, 20), random.between(62, 82)};
    const Tensor x = random.relayout(smallValues(random, DType::Float32, shape));
    const Tensor row = smallValues(random, DType::Float32, {shape[1]});
    CAPTURE(trial);
    REQUIRE(binaryMismatch(BinaryKind::Sub, row, x) == "");
    REQUIRE(binaryMismatch(BinaryKind::Greater, x, row) == "");
  }
  for (const Index row : {3, 40, 256}) {
    const Tensor column = smallValues(random, DType::UInt8, {20000 / row, 1});
    const Tensor x = smallValues(random, DType::Float32, {20000 / row, row});
    REQUIRE(binaryMismatch(BinaryKind::Sub, x, smallValues(random, DType::Float32, {row})) == "");
    REQUIRE(binaryMismatch(BinaryKind::Sub, column, x) == "");
    REQUIRE(binaryMismatch(BinaryKind::Sub, x.permuted({1, 0}), column.permuted({1, 0})) == "");
  }
}

TEST_CASE("64-bit integers stay exact and never trap", "[elementwise]") {
  constexpr int64_t kLowest = std::numeric_limits<int64_t>::min();
  const auto compute = [](BinaryKind kind, auto a, auto b) {
    return evaluate(Binary{kind}, {Tensor::scalar(a), Tensor::scalar(b)})
        .template element<int64_t>(0);
  };
  CHECK(compute(BinaryKind::TruncDiv, kLowest, int64_t{-1}) == kLowest);
  CHECK(compute(BinaryKind::Mod, kLowest, int64_t{-1}) == 0);
  CHECK(compute(BinaryKind::Pow, int64_t{3}, int64_t{39}) == 4052555153018976267);
  CHECK(compute(BinaryKind::TruncPow, int64_t{-1}, int64_t{-3}) == -1);
  CHECK(compute(BinaryKind::TruncPow, int64_t{2}, int64_t{-1}) == 0);
  CHECK(compute(BinaryKind::Less, int64_t{1} << 62, (uint64_t{1} << 62) + 1) == 1);
  CHECK(compute(BinaryKind::Less, uint64_t{1}, uint64_t{1} << 63) == 1);
  CHECK(compute(BinaryKind::Equal, int64_t{-1}, UINT64_MAX) == 0);
  CHECK(compute(BinaryKind::Equal, 16777217, 16777216.0F) == 0);
  CHECK(errorOf([&] { compute(BinaryKind::Pow, 2, -1); }) ==
        "value: the integer 2 cannot be raised to the negative power -1; cast it to a float first");
}

TEST_CASE("ONNX's power keeps the dtype of its base", "[elementwise]") {
  const auto power = [](auto base, auto exponent, auto expected) {
    return difference(
        evaluate(Binary{BinaryKind::TruncPow}, {Tensor::scalar(base), Tensor::scalar(exponent)}),
        Tensor::scalar(expected));
  };
  CHECK(power(16777217, 1.0F, 16777217) == "");
  CHECK(power(10, 0.5F, 3) == "");
  CHECK(power(2.0F, -2.0, 0.25F) == "");
  CHECK(power(-3.0F, uint64_t{3}, -27.0F) == "");
}

TEST_CASE("clip takes either bound, broadcast, and the upper one wins", "[elementwise]") {
  const Tensor x = tensorOf(DType::Int32, {4}, {-5, 0, 5, 10});
  const Tensor low = tensorOf(DType::Int32, {2, 1}, {1, 8});
  const Tensor high = Tensor::scalar(6.5F);
  CHECK(valuesOf(evaluate(Clip{}, {x, low, high})) ==
        std::vector<double>{1, 1, 5, 6.5, 6.5, 6.5, 6.5, 6.5});
  CHECK(valuesOf(evaluate(Clip{}, {x, Tensor(), high})) == std::vector<double>{-5, 0, 5, 6.5});
  CHECK(difference(evaluate(Clip{}, {x}), x) == "");
}

TEST_CASE("batch normalisation works along axis 1 in any layout", "[elementwise]") {
  Random random(5);
  const Tensor x = random.relayout(random.tensor(DType::Float64, {2, 3, 5}, -1, 1));
  const auto channels = [&] { return random.tensor(DType::Float32, {3}, 0.5, 2); };
  const Tensor scale = channels();
  const Tensor bias = channels();
  const Tensor mean = channels();
  const Tensor variance = channels();
  CHECK(
      differenceFromExact(
          evaluate(BatchNorm{0.25F}, {x, scale, bias, mean, variance}), [&](Index i) {
            const auto at = [&](const Tensor& values) { return values.element<double>(i / 5 % 3); };
            return (x.element<double>(i) - at(mean)) / std::sqrt(at(variance) + 0.25) * at(scale) +
                   at(bias);
          }) == "");
  CHECK(errorOf([&] {
          evaluate(BatchNorm{}, {x, scale, bias, mean, variance.narrowed(0, 0, 2)});
        }) == "shape: shapes [3] and [2] differ on axis 0: 3 and 2");
}

TEST_CASE("elementwise types are inferred over names and unknown ranks", "[elementwise]") {
  const Operand rows{{DType::Int32, {Dim::named("n"), 1}}};
  const Operand columns{{DType::UInt8, {Dim::named("m")}}};
  const Operand flags{Type::unranked(DType::Bool)};
  CHECK(inferred(Binary{BinaryKind::Add}, {rows, columns}) == "int32[n, m]");
  CHECK(inferred(Binary{BinaryKind::Div}, {rows, columns}) == "float32[n, m]");
  CHECK(inferred(Binary{BinaryKind::Less}, {rows, flags}) == "bool[...]");
  CHECK(inferred(Binary{BinaryKind::Pow}, {flags, flags}) == "int8[...]");
  CHECK(inferred(Unary{UnaryKind::Exp}, {rows}) == "float32[n, 1]");
  CHECK(inferred(Unary{UnaryKind::Floor}, {rows}) == "int32[n, 1]");
  CHECK(errorOf([&] { inferred(Unary{UnaryKind::Neg}, {flags}); }) ==
        "dtype: bool is not supported; use logicalNot");
}

}  // namespace
}  // namespace stridewise::testing
