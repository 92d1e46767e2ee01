#include "ops/elementwise/elementwise.h"

#include "onnx/import/adapter.h"
#include "onnx/import/primitives.h"

namespace stridewise::onnx {
namespace {

void lowerGeluWithBias(OnnxNode& node) {
  const ValueId x =
      node.hasInput(1) ? node.emit(Binary{BinaryKind::Add}, node.inputs()) : node.input(0);
  node.become(Unary{node.opType() == "FastGelu" ? UnaryKind::GeluTanh : UnaryKind::Gelu}, {x});
}

void lowerQuickGelu(OnnxNode& node) {
  const auto alpha = node.get<float>("alpha", 1.702F);
  node.expand([=](Expander& e) {
    e.output(e.input(0) * prim::unary(UnaryKind::Sigmoid, e.input(0) * alpha));
  });
}

constexpr auto kMicrosoftElementwiseAdapters = std::to_array<Adapter>({
    {"BiasGelu", 1, 2, 1, lowerGeluWithBias},
    {"FastGelu", 1, {1, 2}, 1, lowerGeluWithBias},
    {"Gelu", 1, 1, 1, lowerGeluWithBias},
    {"QuickGelu", 1, 1, 1, lowerQuickGelu},
});

}  // namespace

Adapters microsoftElementwiseAdapters() { return kMicrosoftElementwiseAdapters; }

}  // namespace stridewise::onnx
