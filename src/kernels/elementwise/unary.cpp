#include "kernels/elementwise/unary.h"

#include <cmath>
#include <numbers>

#include "kernels/elementwise/row_loops.h"
#include "kernels/simd/vector_angles.h"

namespace stridewise::kernels {
namespace {

template <class V>
V constantLike(V /*like*/, double value) {
  return hn::Set(hn::DFromV<V>(), static_cast<hn::TFromV<V>>(value));
}

template <class V>
V clippedToUnit(V x) {
  return atMost(atLeast(x, constantLike(x, 0)), constantLike(x, 1));
}

// Named, so that every dtype's instance of a switch below shares them.
constexpr auto kNegate = [](auto x) { return hn::Neg(x); };
constexpr auto kAbsolute = [](auto x) { return hn::Abs(x); };
constexpr auto kRectify = [](auto x) { return atLeast(x, constantLike(x, 0)); };

template <class T>
RowKernel::Loop integerUnaryLoop(UnaryKind kind) {
  if (kind == UnaryKind::Neg) return lightLoop<std::make_signed_t<T>>(kNegate);
  if (kind == UnaryKind::Sign) {
    return lightLoop<T>([](auto x) {
      const auto positive = hn::Min(x, constantLike(x, 1));
      if constexpr (std::is_signed_v<T>) return hn::Or(positive, hn::BroadcastSignBit(x));
      return positive;
    });
  }
  if constexpr (std::is_signed_v<T>) {
    if (kind == UnaryKind::Abs) return lightLoop<T>(kAbsolute);
    if (kind == UnaryKind::Relu) return lightLoop<T>(kRectify);
  }
  return nullptr;
}

HWY_INLINE Floats softplus(Floats x) {
  const Floats e = expNonPositive(hn::Or(x, splat(-0.0F)));
  const Floats sum = hn::Add(e, splat(1));
  // What the sum rounded away, times the slope of the logarithm.
  const Floats lost = hn::Div(hn::Sub(e, hn::Sub(sum, splat(1))), sum);
  return hn::Add(atLeast(x, splat(0)), hn::Add(log(sum), lost));
}

HWY_INLINE Floats elu(Floats x, Floats alpha, Floats beta) {
  const detail::ExpReduction reduced(
      atLeast(atMost(hn::Mul(x, beta), splat(88.0F)), splat(-20.0F)));
  const Floats power = reduced.power();
  const Floats grown = hn::MulAdd(power, reduced.expm1OfRest(), hn::Sub(power, splat(1)));
  return hn::IfThenElse(hn::Lt(x, splat(0)), hn::Mul(alpha, grown), x);
}

Vec<double> elu(Vec<double> x, Vec<double> alpha, Vec<double> beta) {
  const Tag<double> d;
  const auto scaled = hn::Mul(x, beta);
  const auto grown = hn::Dup128VecFromValues(d, std::expm1(hn::GetLane(scaled)),
                                             std::expm1(hn::ExtractLane(scaled, 1)));
  return hn::IfThenElse(hn::Lt(x, hn::Zero(d)), hn::Mul(alpha, grown), x);
}

template <double (*kFunction)(double)>
struct LibraryFunction {
  double operator()(double x) const { return kFunction(x); }
};

template <double (*... kFunctions)(double)>
constexpr std::array<RowKernel::Loop, sizeof...(kFunctions)> kLibraryLoops{
    scalarLoop<double, double, LibraryFunction<kFunctions>>...};

double logistic(double x) {
  const double e = std::exp(-std::fabs(x));
  return (x < 0 ? e : 1) / (1 + e);
}

/// `x * gate`, where a gate of zero also shuts out an infinity.
double gated(double x, double gate) { return gate == 0 ? 0 : x * gate; }

/// Vector code for float32, and the C library's for float64.
template <class T, class OfFloats, class OfDouble>
constexpr RowKernel::Loop transcendentalLoop(OfFloats /*vector*/, OfDouble /*scalar*/) {
  if constexpr (std::is_same_v<T, float>) {
    return vectorLoop<float, OfFloats, 1>;
  } else {
    return scalarLoop<double, double, OfDouble>;
  }
}

template <class T>
RowKernel::Loop floatUnaryLoop(UnaryKind kind) {
  using V = Vec<T>;
  switch (kind) {
    case UnaryKind::Neg:
      return lightLoop<T>(kNegate);
    case UnaryKind::Abs:
      return lightLoop<T>(kAbsolute);
    case UnaryKind::Sign:
      return lightLoop<T>([](V x) {
        const V unit = hn::CopySignToAbs(constantLike(x, 1), x);
        const V magnitude = hn::Abs(x);
        return hn::IfThenElse(hn::Gt(magnitude, constantLike(x, 0)), unit, magnitude);
      });
    case UnaryKind::Floor:
      return lightLoop<T>([](V x) { return hn::Floor(x); });
    case UnaryKind::Ceil:
      return lightLoop<T>([](V x) { return hn::Ceil(x); });
    case UnaryKind::Round:
      return lightLoop<T>([](V x) { return hn::Round(x); });
    case UnaryKind::Relu:
      return lightLoop<T>(kRectify);
    case UnaryKind::Sqrt:
      return lightLoop<T>([](V x) { return hn::Sqrt(x); });
    case UnaryKind::Reciprocal:
      return lightLoop<T>([](V x) { return hn::Div(constantLike(x, 1), x); });
    case UnaryKind::Exp:
      return transcendentalLoop<T>([](Floats x) { return exp(x); },
                                   [](double x) { return std::exp(x); });
    case UnaryKind::Log:
      return transcendentalLoop<T>([](Floats x) { return log(x); },
                                   [](double x) { return std::log(x); });
    case UnaryKind::Log10:
      return transcendentalLoop<T>([](Floats x) { return log<true>(x); },
                                   [](double x) { return std::log10(x); });
    case UnaryKind::Sin:
      return transcendentalLoop<T>([](Floats x) { return sineOrCosine<false>(x); },
                                   [](double x) { return std::sin(x); });
    case UnaryKind::Cos:
      return transcendentalLoop<T>([](Floats x) { return sineOrCosine<true>(x); },
                                   [](double x) { return std::cos(x); });
    case UnaryKind::Tanh:
      return transcendentalLoop<T>([](Floats x) { return tanh(x); },
                                   [](double x) { return std::tanh(x); });
    case UnaryKind::Erf:
      return transcendentalLoop<T>([](Floats x) { return erf(x); },
                                   [](double x) { return std::erf(x); });
    case UnaryKind::Sigmoid:
      return transcendentalLoop<T>([](Floats x) { return sigmoid(x); },
                                   [](double x) { return logistic(x); });
    case UnaryKind::Softplus:
      return transcendentalLoop<T>(
          [](Floats x) { return softplus(x); },
          [](double x) { return (x > 0 ? x : 0) + std::log1p(std::exp(-std::fabs(x))); });
    case UnaryKind::Gelu:
      return transcendentalLoop<T>(
          [](Floats x) { return gelu(x); },
          [](double x) { return gated(x, std::erfc(-x / std::numbers::sqrt2) / 2); });
    case UnaryKind::GeluTanh:
      return transcendentalLoop<T>([](Floats x) { return geluTanh(x); },
                                   [](double x) {
                                     constexpr double kSlope =
                                         2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
                                     return gated(x, logistic(kSlope * x * (1 + 0.044715 * x * x)));
                                   });
    case UnaryKind::LeakyRelu:
      return lightLoop<T>([](V x, V alpha, V /*beta*/) {
        return hn::IfThenElse(hn::Lt(x, constantLike(x, 0)), hn::Mul(x, alpha), x);
      });
    case UnaryKind::HardSigmoid:
      return lightLoop<T>(
          [](V x, V alpha, V beta) { return clippedToUnit(hn::MulAdd(x, alpha, beta)); });
    case UnaryKind::HardSwish:
      return lightLoop<T>([](V x) {
        const V gate = hn::MulAdd(x, constantLike(x, 1.0 / 6), constantLike(x, 0.5));
        return hn::Mul(x, clippedToUnit(gate));
      });
    case UnaryKind::Elu:
      return vectorLoop<T, decltype([](V x, V alpha, V beta) { return elu(x, alpha, beta); }), 1>;
    case UnaryKind::Asin:
      return transcendentalLoop<T>([](Floats x) { return asin(x); },
                                   [](double x) { return std::asin(x); });
    case UnaryKind::Acos:
      return transcendentalLoop<T>([](Floats x) { return acos(x); },
                                   [](double x) { return std::acos(x); });
    case UnaryKind::Atan:
      return transcendentalLoop<T>([](Floats x) { return atan(x); },
                                   [](double x) { return std::atan(x); });
    case UnaryKind::IsNaN:
      return maskLoop<T, decltype([](V x) { return hn::Ne(x, x); })>;
    case UnaryKind::IsInf:
      return maskLoop<T, decltype([](V x) { return hn::Eq(hn::Abs(x), hn::Inf(Tag<T>())); })>;
    default:
      return nullptr;
  }
}

LightOp lightOpOf(UnaryKind kind) {
  switch (kind) {
    case UnaryKind::Neg:
      return LightOp::Neg;
    case UnaryKind::Abs:
      return LightOp::Abs;
    case UnaryKind::Relu:
      return LightOp::Relu;
    case UnaryKind::Sqrt:
      return LightOp::Sqrt;
    default:
      return LightOp::None;
  }
}

}  // namespace

RowKernel unaryKernel(UnaryKind kind, DType input) {
  if (kind == UnaryKind::Not) {
    using IsFalse = decltype([](Vec<uint8_t> x) { return hn::Eq(x, hn::Zero(Tag<uint8_t>())); });
    return {maskLoop<uint8_t, IsFalse>, DType::Bool, DType::Bool, DType::Bool};
  }
  if (kind >= UnaryKind::Tan && kind <= UnaryKind::Log1p) {
    constexpr auto& kLoops =
        kLibraryLoops<::tan, ::sinh, ::cosh, ::asinh, ::acosh, ::atanh, ::expm1, ::log1p>;
    return {kLoops[static_cast<size_t>(kind) - static_cast<size_t>(UnaryKind::Tan)], DType::Float64,
            DType::Float64, DType::Float64};
  }
  const DType working = workingDType(keepsDType(kind) ? input : floatFor(input));
  const RowKernel::Loop loop = visitWorkingDType(working, [&]<class T>() {
    if constexpr (std::is_integral_v<T>) {
      return integerUnaryLoop<T>(kind);
    } else {
      return floatUnaryLoop<T>(kind);
    }
  });
  return {loop, working, working, givesBool(kind) ? DType::Bool : working,
          working == DType::Float32 ? lightOpOf(kind) : LightOp::None};
}

}  // namespace stridewise::kernels
