#include "onnx/import/adapter.h"
#include "ops/elementwise/cast.h"
#include "ops/layout/reshape.h"

namespace stridewise::onnx {
namespace {

void lowerDropout(OnnxNode& node) {
  node.ignore(node.opset() < 12 ? "ratio" : "seed");
  if (node.opset() < 7) node.ignore("is_test");
  if (const Tensor* training = node.constantInput(2)) {
    if (training->size() != 1 || training->element<double>(0) != 0) node.refuseTraining();
  }
  const bool hasBoolMask = node.opset() >= 10;
  // Before opset 12 the mask means nothing outside training, and ONNX Runtime clears it.
  const Bool8 kept = node.opset() >= 12 ? Bool8::True : Bool8::False;
  node.expand(
      [=](Expander& e) {
        const Wire x = e.input(0);
        const Tensor training = e.input(2) ? e.value(e.input(2)) : Tensor::scalar(Bool8::False);
        if (training.size() != 1 || training.element<double>(0) != 0) {
          fail(ErrorCode::Model, "training mode is not supported");
        }
        e.output(e(Identity{}, {x}));
        const Wire flag = e.constant(Tensor::scalar(kept));
        e.output(1, e(Expand{}, {hasBoolMask ? flag : e.castLike(flag, x), e.shape(x)}));
      },
      {{}, hasBoolMask ? Expansion::Result(DType::Bool) : Expansion::Result()});
}

constexpr auto kDropoutAdapters = std::to_array<Adapter>({
    {"Dropout", 6, 1, {1, 2}, lowerDropout},
    {"Dropout", 12, {1, 3}, {1, 2}, lowerDropout},
});

}  // namespace

Adapters dropoutAdapters() { return kDropoutAdapters; }

}  // namespace stridewise::onnx
