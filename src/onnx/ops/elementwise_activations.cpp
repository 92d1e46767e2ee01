#include "onnx/import/adapter.h"
#include "onnx/import/primitives.h"
#include "ops/elementwise/elementwise.h"

namespace stridewise::onnx {
namespace {

void lowerLeakyRelu(OnnxNode& node) {
  node.become(Unary{UnaryKind::LeakyRelu, node.get<float>("alpha", 0.01F)});
}

void lowerHardSigmoid(OnnxNode& node) {
  node.become(
      Unary{UnaryKind::HardSigmoid, node.get<float>("alpha", 0.2F), node.get<float>("beta", 0.5F)});
}

/// A second input, if there is one, is what the activation gates.
void outputGated(Expander& e, Wire gate) { e.output(e.input(1) ? gate * e.input(1) : gate); }

void lowerGelu(OnnxNode& node) {
  const bool approximates = node.choose<bool>("approximate", {"none", "tanh"});
  const UnaryKind kind = approximates ? UnaryKind::GeluTanh : UnaryKind::Gelu;
  node.expand([=](Expander& e) { outputGated(e, prim::unary(kind, e.input(0))); });
}

void lowerElu(OnnxNode& node) {
  node.become(Unary{UnaryKind::Elu, node.get<float>("alpha", 1), 1});
}

void lowerCelu(OnnxNode& node) {
  const float alpha = node.get<float>("alpha", 1);
  if (alpha == 0) fail(ErrorCode::Value, "alpha must not be 0");
  node.become(Unary{UnaryKind::Elu, alpha, 1 / alpha});
}

void lowerSelu(OnnxNode& node) {
  const Unary elu{UnaryKind::Elu, node.get<float>("alpha", 1.67326319F), 1};
  const float gamma = node.get<float>("gamma", 1.05070102F);
  node.expand([=](Expander& e) { e.output(e(elu, {e.input(0)}) * gamma); });
}

void lowerMish(OnnxNode& node) {
  node.expand([](Expander& e) {
    const Wire x = e.input(0);
    e.output(x * prim::unary(UnaryKind::Tanh, prim::unary(UnaryKind::Softplus, x)));
  });
}

void lowerSwish(OnnxNode& node) {
  const float alpha = node.get<float>("alpha", 1);
  node.expand([=](Expander& e) {
    outputGated(e, e.input(0) * prim::unary(UnaryKind::Sigmoid, e.input(0) * alpha));
  });
}

void lowerSoftsign(OnnxNode& node) {
  node.expand(
      [](Expander& e) { e.output(e.input(0) / (prim::unary(UnaryKind::Abs, e.input(0)) + 1)); });
}

void lowerThresholdedRelu(OnnxNode& node) {
  const float alpha = node.get<float>("alpha", 1);
  node.expand([=](Expander& e) {
    const Wire x = e.input(0);
    e.output(prim::where(prim::binary(BinaryKind::Greater, x, alpha), x, 0));
  });
}

void lowerShrink(OnnxNode& node) {
  const float bias = node.get<float>("bias", 0);
  const float limit = node.get<float>("lambd", 0.5F);
  node.expand([=](Expander& e) {
    const Wire x = isFloat(e.dtype(e.input(0))) ? e.input(0) : e.cast(e.input(0), DType::Float64);
    const Wire above = prim::where(prim::binary(BinaryKind::Greater, x, limit), x - bias, 0);
    e.output(e.castLike(prim::where(prim::binary(BinaryKind::Less, x, -limit), x + bias, above),
                        e.input(0)));
  });
}

/// Before opset 7 a slope runs along the channels.
void lowerPReluOfChannels(OnnxNode& node) {
  node.expand([](Expander& e) {
    const size_t rank = e.rank(e.input(0));
    const bool isAligned = rank < 2 || e.rank(e.input(1)) != 1;
    e.output(prim::binary(BinaryKind::PRelu, e.input(0),
                          isAligned ? e.input(1) : prim::along(e.input(1), 1, rank)));
  });
}

constexpr auto kActivationAdapters = std::to_array<Adapter>({
    {"Celu", 12, 1, 1, lowerCelu},
    {"Elu", 6, 1, 1, lowerElu},
    {"GeGLU", 29, 2, 1, lowerGelu},
    {"Gelu", 20, 1, 1, lowerGelu},
    {"HardSigmoid", 6, 1, 1, lowerHardSigmoid},
    {"LeakyRelu", 6, 1, 1, lowerLeakyRelu},
    {"Mish", 18, 1, 1, lowerMish},
    {"PRelu", 6, 2, 1, lowerPReluOfChannels},
    {"PRelu", 7, 2, 1, [](OnnxNode& node) { node.become(Binary{BinaryKind::PRelu}); }},
    {"Selu", 6, 1, 1, lowerSelu},
    {"Shrink", 9, 1, 1, lowerShrink},
    {"Softsign", 1, 1, 1, lowerSoftsign},
    {"SwiGLU", 28, 2, 1, lowerSwish},
    {"Swish", 24, 1, 1, lowerSwish},
    {"ThresholdedRelu", 10, 1, 1, lowerThresholdedRelu},
});

}  // namespace

Adapters activationAdapters() { return kActivationAdapters; }

}  // namespace stridewise::onnx
