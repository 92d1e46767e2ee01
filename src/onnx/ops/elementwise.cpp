#include "ops/elementwise/elementwise.h"

#include <array>
#include <limits>

#include "onnx/import/adapter.h"
#include "ops/elementwise/cast.h"
#include "ops/elementwise/select.h"

namespace stridewise::onnx {
namespace {

template <UnaryKind kKind>
void lowerUnary(OnnxNode& node) {
  node.become(Unary{kKind});
}

template <BinaryKind kKind>
void lowerBinary(OnnxNode& node) {
  node.become(Binary{kKind});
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

void lowerLeakyRelu(OnnxNode& node) {
  node.become(Unary{UnaryKind::LeakyRelu, node.get<float>("alpha", 0.01F)});
}

void lowerHardSigmoid(OnnxNode& node) {
  node.become(
      Unary{UnaryKind::HardSigmoid, node.get<float>("alpha", 0.2F), node.get<float>("beta", 0.5F)});
}

void lowerGelu(OnnxNode& node) {
  const bool approximates = node.choose<bool>("approximate", {"none", "tanh"});
  node.become(Unary{approximates ? UnaryKind::GeluTanh : UnaryKind::Gelu});
}

constexpr Arity kOneOrMore{1, Arity::kAny};

constexpr auto kElementwiseAdapters = std::to_array<Adapter>({
    {"Abs", 6, 1, 1, lowerUnary<UnaryKind::Abs>},
    {"Add", 7, 2, 1, lowerBinary<BinaryKind::Add>},
    {"And", 7, 2, 1, lowerBinary<BinaryKind::And>},
    {"Ceil", 6, 1, 1, lowerUnary<UnaryKind::Ceil>},
    {"Clip", 6, 1, 1, lowerClipWithAttributes},
    {"Clip", 11, {1, 3}, 1, lowerTo<Clip>},
    {"Cos", 7, 1, 1, lowerUnary<UnaryKind::Cos>},
    {"Div", 7, 2, 1, lowerBinary<BinaryKind::TruncDiv>},
    {"Equal", 7, 2, 1, lowerBinary<BinaryKind::Equal>},
    {"Erf", 9, 1, 1, lowerErfOfAnyNumber},
    {"Erf", 13, 1, 1, lowerUnary<UnaryKind::Erf>},
    {"Exp", 6, 1, 1, lowerUnary<UnaryKind::Exp>},
    {"Floor", 6, 1, 1, lowerUnary<UnaryKind::Floor>},
    {"Gelu", 20, 1, 1, lowerGelu},
    {"Greater", 7, 2, 1, lowerBinary<BinaryKind::Greater>},
    {"GreaterOrEqual", 12, 2, 1, lowerBinary<BinaryKind::GreaterOrEqual>},
    {"HardSigmoid", 6, 1, 1, lowerHardSigmoid},
    {"HardSwish", 14, 1, 1, lowerUnary<UnaryKind::HardSwish>},
    {"IsInf", 10, 1, 1, lowerIsInf},
    {"IsNaN", 9, 1, 1, lowerUnary<UnaryKind::IsNaN>},
    {"LeakyRelu", 6, 1, 1, lowerLeakyRelu},
    {"Less", 7, 2, 1, lowerBinary<BinaryKind::Less>},
    {"LessOrEqual", 12, 2, 1, lowerBinary<BinaryKind::LessOrEqual>},
    {"Log", 6, 1, 1, lowerUnary<UnaryKind::Log>},
    {"Max", 6, kOneOrMore, 1, lowerVariadic<BinaryKind::Max>},
    {"Mean", 6, kOneOrMore, 1, lowerMeanOfInputs},
    {"Min", 6, kOneOrMore, 1, lowerVariadic<BinaryKind::Min>},
    {"Mod", 10, 2, 1, lowerMod},
    {"Mul", 7, 2, 1, lowerBinary<BinaryKind::Mul>},
    {"Neg", 6, 1, 1, lowerUnary<UnaryKind::Neg>},
    {"Not", 1, 1, 1, lowerUnary<UnaryKind::Not>},
    {"Or", 7, 2, 1, lowerBinary<BinaryKind::Or>},
    {"PRelu", 7, 2, 1, lowerBinary<BinaryKind::PRelu>},
    {"Pow", 7, 2, 1, lowerBinary<BinaryKind::TruncPow>},
    {"Reciprocal", 6, 1, 1, lowerUnary<UnaryKind::Reciprocal>},
    {"Relu", 6, 1, 1, lowerUnary<UnaryKind::Relu>},
    {"Round", 11, 1, 1, lowerUnary<UnaryKind::Round>},
    {"Sigmoid", 6, 1, 1, lowerUnary<UnaryKind::Sigmoid>},
    {"Sign", 9, 1, 1, lowerUnary<UnaryKind::Sign>},
    {"Sin", 7, 1, 1, lowerUnary<UnaryKind::Sin>},
    {"Softplus", 1, 1, 1, lowerUnary<UnaryKind::Softplus>},
    {"Sqrt", 6, 1, 1, lowerUnary<UnaryKind::Sqrt>},
    {"Sub", 7, 2, 1, lowerBinary<BinaryKind::Sub>},
    {"Sum", 6, kOneOrMore, 1, lowerVariadic<BinaryKind::Add>},
    {"Tanh", 6, 1, 1, lowerUnary<UnaryKind::Tanh>},
    {"Where", 9, 3, 1, lowerTo<Where>},
    {"Xor", 7, 2, 1, lowerBinary<BinaryKind::Xor>},
});

}  // namespace

Adapters elementwiseAdapters() { return kElementwiseAdapters; }

}  // namespace stridewise::onnx
