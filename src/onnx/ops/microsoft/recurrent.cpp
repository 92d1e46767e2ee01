#include "onnx/ops/recurrent.h"

#include "onnx/import/adapter.h"
#include "ops/layout/concat.h"
#include "ops/layout/reshape.h"
#include "ops/layout/shape_of.h"

namespace stridewise::onnx {
namespace {

void lowerDynamicQuantizeLstm(OnnxNode& node) {
  Recurrent layer = readRecurrent(node, kernels::Cell::Kind::Lstm);
  layer.hiddenSize = node.require<int64_t>("hidden_size");
  ValueIds inputs = node.inputs();
  for (const size_t i : {Recurrent::kWeights, Recurrent::kRecurrence}) {
    inputs[i] = node.emit(Transpose{Ints{0, 2, 1}}, {inputs[i]});
  }
  // Panels of bytes round their depth up, so these check it first.
  const auto withDepth = [&](size_t i, ValueId depth) {
    const ValueId shape = node.emit(Concat{}, {node.emit(ShapeOf{0, 2}, {inputs[i]}), depth});
    inputs[i] = node.emit(Reshape{}, {inputs[i], shape});
  };
  withDepth(Recurrent::kX, node.emit(ShapeOf{2}, {inputs[Recurrent::kWeights]}));
  withDepth(Recurrent::kRecurrence, node.constant(Ints{*layer.hiddenSize}));
  becomeRecurrent(node, layer, inputs);
}

constexpr auto kMicrosoftRecurrentAdapters = std::to_array<Adapter>({
    {"DynamicQuantizeLSTM", 1, {3, 12}, {0, 3}, lowerDynamicQuantizeLstm},
});

}  // namespace

Adapters microsoftRecurrentAdapters() { return kMicrosoftRecurrentAdapters; }

}  // namespace stridewise::onnx
