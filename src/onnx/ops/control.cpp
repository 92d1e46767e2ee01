#include "graph/run/if.h"
#include "onnx/import/adapter.h"
#include "ops/elementwise/cast.h"
#include "ops/layout/reshape.h"
#include "ops/layout/shape_of.h"

namespace stridewise::onnx {
namespace {

void lowerDropout(OnnxNode& node) {
  node.ignore(node.opset() < 12 ? "ratio" : "seed");
  if (node.hasInput(2)) {
    const Tensor* training = node.constantInput(2);
    if (training == nullptr || training->size() != 1 || training->element<double>(0) != 0) {
      node.refuseTraining();
    }
  }
  const ValueId x = node.input(0);
  node.setOutput(0, node.emit(Identity{}, {x}));
  if (!node.hasOutput(1)) return;
  ValueId kept = node.constant(Tensor::scalar(Bool8::True));
  if (node.opset() < 10) kept = node.emit(Cast{}, {kept, x});
  node.setOutput(1, node.emit(Expand{}, {kept, node.emit(ShapeOf{}, {x})}));
}

void lowerIf(OnnxNode& node) {
  ValueIds inputs = node.inputs();
  std::vector<Program> branches = node.branches({"then_branch", "else_branch"}, inputs);
  node.become(If(std::move(branches[0]), std::move(branches[1])), inputs);
}

constexpr auto kControlAdapters = std::to_array<Adapter>({
    {"Dropout", 7, 1, {1, 2}, lowerDropout},
    {"Dropout", 12, {1, 3}, {1, 2}, lowerDropout},
    {"If", 1, 1, {1, Arity::kAny}, lowerIf},
});

}  // namespace

Adapters controlAdapters() { return kControlAdapters; }

}  // namespace stridewise::onnx
