#include "ops/conv/conv.h"

#include <array>

#include "onnx/import/adapter.h"
#include "onnx/import/primitives.h"
#include "onnx/ops/conv_window.h"
#include "ops/conv/pool.h"

namespace stridewise::onnx {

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

namespace {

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

void lowerLpPool(OnnxNode& node) {
  AveragePool mean{readWindow(node, node.opset() >= 18), AveragePool::Divisor::Window};
  mean.window.ceilMode = node.opset() >= 18 && node.get<bool>("ceil_mode", false);
  const auto p = static_cast<double>(node.get<int64_t>("p", 2));
  if (p < 1) fail(ErrorCode::Value, "p must be at least 1, not ", p);
  double taps = 1;
  for (const int64_t size : mean.window.kernelShape) taps *= static_cast<double>(size);
  node.expand([=](Expander& e) {
    const Wire powers = prim::binary(BinaryKind::Pow, prim::unary(UnaryKind::Abs, e.input(0)), p);
    e.output(prim::binary(BinaryKind::Pow, e(mean, {powers}) * taps, 1 / p));
  });
}

/// A pool over the channels, for which the pixels stand in as channels.
void lowerLocalResponseNormalization(OnnxNode& node) {
  const auto size = node.require<int64_t>("size");
  checkWindowList({size}, 1, 1, "size");
  const AveragePool mean{{.kernelShape = {size}, .pads = {(size - 1) / 2, size / 2}},
                         AveragePool::Divisor::Window};
  const float alpha = node.get<float>("alpha", 1e-4F);
  const float beta = node.get<float>("beta", 0.75F);
  const float bias = node.get<float>("bias", 1);
  node.expand([=](Expander& e) {
    const Wire x = e.input(0);
    const Wire planes =
        prim::reshape(x * x, {e.shape(x, 0, 2), prim::volume(x, 2, prim::requireChannels(x))});
    const Wire means = e.transpose(e(mean, {e.transpose(planes, {0, 2, 1})}), {0, 2, 1});
    const Wire base = e.reshape(means, e.shape(x)) * alpha + bias;
    // Two roots cost far less than a power, and nearly every model keeps the default.
    const Wire root = beta == 0.75F ? prim::unary(UnaryKind::Sqrt, base) : Wire();
    e.output(x / (root ? root * prim::unary(UnaryKind::Sqrt, root)
                       : prim::binary(BinaryKind::Pow, base, beta)));
  });
}

constexpr auto kConvAdapters = std::to_array<Adapter>({
    {"AveragePool", 1, 1, 1, lowerAveragePool},
    {"Conv", 1, {2, 3}, 1, lowerConv},
    {"ConvTranspose", 1, {2, 3}, 1, lowerConvTranspose},
    {"LRN", 1, 1, 1, lowerLocalResponseNormalization},
    {"LpPool", 2, 1, 1, lowerLpPool},
    {"MaxPool", 1, 1, 1, lowerMaxPool},
    {"MaxPool", 8, 1, {1, 2}, lowerMaxPool},
});

}  // namespace

Adapters convAdapters() { return kConvAdapters; }

}  // namespace stridewise::onnx
