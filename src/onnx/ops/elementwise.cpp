#include "ops/elementwise/elementwise.h"

#include <array>
#include <limits>

#include "onnx/import/adapter.h"
#include "onnx/import/primitives.h"
#include "ops/elementwise/cast.h"
#include "ops/elementwise/select.h"

namespace stridewise::onnx {
namespace {

template <UnaryKind kKind>
void lowerUnary(OnnxNode& node) {
  node.become(Unary{kKind});
}

/// Before opset 7 the second operand may say at which axis of the first it starts.
void becomeBinary(OnnxNode& node, BinaryKind kind) {
  const bool isOld = node.opset() < 7;
  if (isOld) node.ignore("broadcast");
  const std::optional<int64_t> axis = isOld ? node.find<int64_t>("axis") : std::nullopt;
  if (!axis) {
    node.become(Binary{kind});
    return;
  }
  node.expand(
      [=](Expander& e) {
        const size_t rank = e.rank(e.input(0));
        const Ints added = prim::axesBetween(e.rank(e.input(1)), rank - normalizeAxis(*axis, rank));
        e.output(prim::binary(kind, e.input(0), prim::unsqueeze(e.input(1), added)));
      },
      {givesBool(kind) ? Expansion::Result(DType::Bool) : Expansion::Result::like(0)});
}

template <BinaryKind kKind>
void lowerBinary(OnnxNode& node) {
  becomeBinary(node, kKind);
}

/// Combines the inputs from the left with `op`, but the last one with `lastOp`.
void foldInputs(OnnxNode& node, Binary op, const ValueIds& inputs, Binary lastOp) {
  ValueId value = inputs[0];
  for (size_t i = 1; i + 1 < inputs.size(); ++i) value = node.emit(op, {value, inputs[i]});
  if (inputs.size() == 1) {
    node.become(Identity{});
  } else {
    node.become(lastOp, {value, inputs.back()});
  }
}

template <BinaryKind kKind>
void lowerVariadic(OnnxNode& node) {
  foldInputs(node, {kKind}, node.inputs(), {kKind});
}

/// A constant in the dtype of the first input.
ValueId constantLikeInput(OnnxNode& node, float value) {
  return node.emit(Cast{}, {node.constant(Tensor::scalar(value)), node.input(0)});
}

void lowerMeanOfInputs(OnnxNode& node) {
  ValueIds inputs = node.inputs();
  inputs.push_back(constantLikeInput(node, static_cast<float>(inputs.size())));
  foldInputs(node, {BinaryKind::Add}, inputs, {BinaryKind::TruncDiv});
}

void lowerMod(OnnxNode& node) {
  node.become(Binary{node.get<bool>("fmod", false) ? BinaryKind::FMod : BinaryKind::Mod});
}

/// Before opset 13 it takes integers, and gives them back.
void lowerErfOfAnyNumber(OnnxNode& node) {
  node.become(Cast{}, {node.emit(Unary{UnaryKind::Erf}, node.inputs()), node.input(0)});
}

void lowerClipWithAttributes(OnnxNode& node) {
  using Limits = std::numeric_limits<float>;
  node.become(Clip{},
              {node.input(0), constantLikeInput(node, node.get<float>("min", Limits::lowest())),
               constantLikeInput(node, node.get<float>("max", Limits::max()))});
}

void lowerIsInf(OnnxNode& node) {
  const bool negative = node.get<bool>("detect_negative", true);
  const bool positive = node.get<bool>("detect_positive", true);
  if (negative && positive) {
    node.become(Unary{UnaryKind::IsInf});
    return;
  }
  using Limits = std::numeric_limits<float>;
  const float sought = positive   ? Limits::infinity()
                       : negative ? -Limits::infinity()
                                  : Limits::quiet_NaN();
  node.become(Binary{BinaryKind::Equal}, {node.input(0), node.constant(Tensor::scalar(sought))});
}

/// An omitted bound is the largest finite value, and a bound of shape [1] counts as a scalar.
void lowerClip(OnnxNode& node) {
  node.expand([](Expander& e) {
    const Wire x = e.input(0);
    const auto bound = [&](size_t i, double sign) {
      if (e.input(i)) return e.reshape(e.input(i), e.ints({}));
      if (e.dtype(x) == DType::Float32) return e.number(sign * std::numeric_limits<float>::max());
      return e.dtype(x) == DType::Float64 ? e.number(sign * std::numeric_limits<double>::max())
                                          : Wire();
    };
    e.output(e(Clip{}, {x, bound(1, -1), bound(2, 1)}));
  });
}

void lowerBitShift(OnnxNode& node) {
  node.require<std::string_view>("direction");
  node.become(Binary{node.choose<bool>("direction", {"LEFT", "RIGHT"}) ? BinaryKind::ShiftRight
                                                                       : BinaryKind::ShiftLeft});
}

void lowerBitwiseNot(OnnxNode& node) {
  node.expand([](Expander& e) {
    const Wire ones = e.castLike(e.constant(Tensor::scalar<int64_t>(-1)), e.input(0));
    e.output(prim::binary(BinaryKind::BitXor, e.input(0), ones));
  });
}

constexpr Arity kOneOrMore{1, Arity::kAny};

constexpr auto kElementwiseAdapters = std::to_array<Adapter>({
    {"Abs", 6, 1, 1, lowerUnary<UnaryKind::Abs>},
    {"Acos", 7, 1, 1, lowerUnary<UnaryKind::Acos>},
    {"Acosh", 9, 1, 1, lowerUnary<UnaryKind::Acosh>},
    {"Add", 6, 2, 1, lowerBinary<BinaryKind::Add>},
    {"And", 1, 2, 1, lowerBinary<BinaryKind::And>},
    {"Asin", 7, 1, 1, lowerUnary<UnaryKind::Asin>},
    {"Asinh", 9, 1, 1, lowerUnary<UnaryKind::Asinh>},
    {"Atan", 7, 1, 1, lowerUnary<UnaryKind::Atan>},
    {"Atanh", 9, 1, 1, lowerUnary<UnaryKind::Atanh>},
    {"BitShift", 11, 2, 1, lowerBitShift},
    {"BitwiseAnd", 18, 2, 1, lowerBinary<BinaryKind::BitAnd>},
    {"BitwiseNot", 18, 1, 1, lowerBitwiseNot},
    {"BitwiseOr", 18, 2, 1, lowerBinary<BinaryKind::BitOr>},
    {"BitwiseXor", 18, 2, 1, lowerBinary<BinaryKind::BitXor>},
    {"Ceil", 6, 1, 1, lowerUnary<UnaryKind::Ceil>},
    {"Clip", 6, 1, 1, lowerClipWithAttributes},
    {"Clip", 11, {1, 3}, 1, lowerClip},
    {"Cos", 7, 1, 1, lowerUnary<UnaryKind::Cos>},
    {"Cosh", 9, 1, 1, lowerUnary<UnaryKind::Cosh>},
    {"Div", 6, 2, 1, lowerBinary<BinaryKind::TruncDiv>},
    {"Equal", 1, 2, 1, lowerBinary<BinaryKind::Equal>},
    {"Erf", 9, 1, 1, lowerErfOfAnyNumber},
    {"Erf", 13, 1, 1, lowerUnary<UnaryKind::Erf>},
    {"Exp", 6, 1, 1, lowerUnary<UnaryKind::Exp>},
    {"Expm1", 29, 1, 1, lowerUnary<UnaryKind::Expm1>},
    {"Floor", 6, 1, 1, lowerUnary<UnaryKind::Floor>},
    {"Greater", 1, 2, 1, lowerBinary<BinaryKind::Greater>},
    {"GreaterOrEqual", 12, 2, 1, lowerBinary<BinaryKind::GreaterOrEqual>},
    {"HardSwish", 14, 1, 1, lowerUnary<UnaryKind::HardSwish>},
    {"IsInf", 10, 1, 1, lowerIsInf},
    {"IsNaN", 9, 1, 1, lowerUnary<UnaryKind::IsNaN>},
    {"Less", 1, 2, 1, lowerBinary<BinaryKind::Less>},
    {"LessOrEqual", 12, 2, 1, lowerBinary<BinaryKind::LessOrEqual>},
    {"Log", 6, 1, 1, lowerUnary<UnaryKind::Log>},
    {"Log1p", 29, 1, 1, lowerUnary<UnaryKind::Log1p>},
    {"Max", 6, kOneOrMore, 1, lowerVariadic<BinaryKind::Max>},
    {"Mean", 6, kOneOrMore, 1, lowerMeanOfInputs},
    {"Min", 6, kOneOrMore, 1, lowerVariadic<BinaryKind::Min>},
    {"Mod", 10, 2, 1, lowerMod},
    {"Mul", 6, 2, 1, lowerBinary<BinaryKind::Mul>},
    {"Neg", 6, 1, 1, lowerUnary<UnaryKind::Neg>},
    {"Not", 1, 1, 1, lowerUnary<UnaryKind::Not>},
    {"Or", 1, 2, 1, lowerBinary<BinaryKind::Or>},
    {"Pow", 1, 2, 1, lowerBinary<BinaryKind::TruncPow>},
    {"Reciprocal", 6, 1, 1, lowerUnary<UnaryKind::Reciprocal>},
    {"Relu", 6, 1, 1, lowerUnary<UnaryKind::Relu>},
    {"Round", 11, 1, 1, lowerUnary<UnaryKind::Round>},
    {"Sigmoid", 6, 1, 1, lowerUnary<UnaryKind::Sigmoid>},
    {"Sign", 9, 1, 1, lowerUnary<UnaryKind::Sign>},
    {"Sin", 7, 1, 1, lowerUnary<UnaryKind::Sin>},
    {"Sinh", 9, 1, 1, lowerUnary<UnaryKind::Sinh>},
    {"Softplus", 1, 1, 1, lowerUnary<UnaryKind::Softplus>},
    {"Sqrt", 6, 1, 1, lowerUnary<UnaryKind::Sqrt>},
    {"Sub", 6, 2, 1, lowerBinary<BinaryKind::Sub>},
    {"Sum", 6, kOneOrMore, 1, lowerVariadic<BinaryKind::Add>},
    {"Tan", 7, 1, 1, lowerUnary<UnaryKind::Tan>},
    {"Tanh", 6, 1, 1, lowerUnary<UnaryKind::Tanh>},
    {"Where", 9, 3, 1, lowerTo<Where>},
    {"Xor", 1, 2, 1, lowerBinary<BinaryKind::Xor>},
});

}  // namespace

Adapters elementwiseAdapters() { return kElementwiseAdapters; }

}  // namespace stridewise::onnx
