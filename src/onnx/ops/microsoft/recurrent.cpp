#include "onnx/ops/recurrent.h"

#include "onnx/import/adapter.h"
#include "ops/elementwise/cast.h"
#include "ops/elementwise/elementwise.h"
#include "ops/layout/reshape.h"

namespace stridewise::onnx {
namespace {

/// The products are done in float32, on the very values that the bytes stand for.
void lowerDynamicQuantizeLstm(OnnxNode& node) {
  constexpr size_t kFirstScale = Recurrent::kPeepholes + 1;
  Recurrent layer = readRecurrent(node, kernels::Cell::Kind::Lstm);
  layer.quantizes = true;
  ValueIds inputs = node.inputs();
  inputs.resize(kFirstScale, kNoValue);
  const ValueId perColumn = node.constant(Ints{0, -1, 1});
  const auto floats = [&](size_t i) { return node.emit(Cast{DType::Float32}, {node.input(i)}); };
  const auto columns = [&](size_t i) { return node.emit(Reshape{true}, {floats(i), perColumn}); };
  for (const size_t i : {Recurrent::kWeights, Recurrent::kRecurrence}) {
    const size_t scale = kFirstScale + 2 * (i - Recurrent::kWeights);
    const ValueId rows = node.emit(Transpose{Ints{0, 2, 1}}, {floats(i)});
    const ValueId centred = node.emit(Binary{BinaryKind::Sub}, {rows, columns(scale + 1)});
    inputs[i] = node.emit(Binary{BinaryKind::Mul}, {centred, columns(scale)});
  }
  becomeRecurrent(node, layer, inputs);
}

constexpr auto kMicrosoftRecurrentAdapters = std::to_array<Adapter>({
    {"DynamicQuantizeLSTM", 1, {3, 12}, {0, 3}, lowerDynamicQuantizeLstm},
});

}  // namespace

Adapters microsoftRecurrentAdapters() { return kMicrosoftRecurrentAdapters; }

}  // namespace stridewise::onnx
