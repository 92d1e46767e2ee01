#include "ops/conv/conv.h"

#include <array>

#include "onnx/import/adapter.h"
#include "ops/conv/pool.h"

namespace stridewise::onnx {
namespace {

SlidingWindow readWindow(OnnxNode& node, bool hasDilations) {
  SlidingWindow window{
      .kernelShape = node.get<Ints>("kernel_shape", {}),
      .strides = node.get<Ints>("strides", {}),
      .pads = node.get<Ints>("pads", {}),
      .autoPad = node.choose<AutoPad>("auto_pad", {"NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"})};
  if (hasDilations) window.dilations = node.get<Ints>("dilations", {});
  if (window.kernelShape.size() > kMaxSpatialAxes) {
    node.refuseAttribute("kernel_shape", "with more than three axes");
  }
  return window;
}

SlidingWindow readPoolWindow(OnnxNode& node, int dilationsSince) {
  SlidingWindow window = readWindow(node, node.opset() >= dilationsSince);
  window.ceilMode = node.opset() >= 10 && node.get<bool>("ceil_mode", false);
  return window;
}

void lowerConv(OnnxNode& node) {
  node.become(Conv{readWindow(node, true), node.get<int64_t>("group", 1)});
}

void lowerConvTranspose(OnnxNode& node) {
  ConvTranspose op{readWindow(node, true), node.get<int64_t>("group", 1),
                   node.get<Ints>("output_padding", {}), node.get<Ints>("output_shape", {})};
  node.become(std::move(op));
}

void lowerMaxPool(OnnxNode& node) {
  node.become(MaxPool{readPoolWindow(node, 10), node.hasOutput(1),
                      node.opset() >= 8 && node.get<bool>("storage_order", false)});
}

void lowerAveragePool(OnnxNode& node) {
  AveragePool op{readPoolWindow(node, 19)};
  if (node.opset() >= 7 && node.get<bool>("count_include_pad", false)) {
    // The two differ only for a window larger than the padded image. This is ONNX Runtime's choice.
    op.divisor = node.opset() < 19 && !op.window.ceilMode ? AveragePool::Divisor::Window
                                                          : AveragePool::Divisor::PaddedImage;
  }
  node.become(std::move(op));
}

constexpr auto kConvAdapters = std::to_array<Adapter>({
    {"AveragePool", 1, 1, 1, lowerAveragePool},
    {"Conv", 1, {2, 3}, 1, lowerConv},
    {"ConvTranspose", 1, {2, 3}, 1, lowerConvTranspose},
    {"MaxPool", 1, 1, 1, lowerMaxPool},
    {"MaxPool", 8, 1, {1, 2}, lowerMaxPool},
});

}  // namespace

Adapters convAdapters() { return kConvAdapters; }

}  // namespace stridewise::onnx
