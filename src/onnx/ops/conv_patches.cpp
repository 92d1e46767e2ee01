// The operators that move the taps of a window by position: into an image, or out of one.
#include "base/checked.h"
#include "onnx/import/adapter.h"
#include "onnx/import/primitives.h"
#include "onnx/ops/conv_window.h"
#include "ops/conv/conv.h"
#include "ops/image/grid_sample.h"
#include "ops/indexing/scatter.h"
#include "ops/layout/concat.h"
#include "ops/layout/pad.h"

namespace stridewise::onnx {
namespace {

/// A window's taps along one of `count` spatial axes.
struct PatchAxis {
  PatchAxis(const SlidingWindow& window, size_t axis, size_t count, Wire length, Wire kernel) {
    Expander& e = *length.expander;
    const Wire stride = e.ints({window.stride(axis)});
    const Wire dilation = e.ints({window.dilation(axis)});
    padded = length + e.ints({window.padBegin(axis) + window.padEnd(axis)});
    positions = (padded + stride - (kernel - 1) * dilation - 1) / stride;
    places = prim::along(prim::range(kernel) * dilation, axis, 2 * count) +
             prim::along(prim::range(positions) * stride, count + axis, 2 * count);
  }

  Wire padded;
  Wire positions;
  /// In the padded image. It broadcasts to [kernel..., positions...].
  Wire places;
};

void lowerCol2Im(OnnxNode& node) {
  const SlidingWindow window = readWindow(node, true);
  node.expand([=](Expander& e) {
    const Wire columns = e.input(0);
    const Wire image = e.input(1);
    prim::requireRank(columns, 3, 3);
    const auto count = static_cast<size_t>(e.size(image, 0));
    window.check(count + 2);
    const Wire block = e.reshape(e.input(2), e.shape(image));
    Wire places = e.ints({0});
    Wire taps = e.ints({1});
    Wire pixels = taps;
    Wire padded = e.ints({});
    Ints crops(2 * count);
    for (size_t i = 0; i < count; ++i) {
      const auto at = static_cast<int64_t>(i);
      const Wire kernel = prim::slice(block, 0, at, at + 1);
      const PatchAxis axis(window, i, count, prim::slice(image, 0, at, at + 1), kernel);
      places = places * axis.padded + axis.places;
      taps = taps * kernel;
      pixels = pixels * axis.padded;
      padded = e.join({padded, axis.padded});
      crops[i] = -window.padBegin(i);
      crops[count + i] = -window.padEnd(i);
    }
    const Wire planes = e.join({e.length(columns, 0), e.length(columns, 1) / taps});
    const Wire updates = prim::reshape(columns, {planes, prim::volume(places, 0, 2 * count)});
    const Wire sums = e(ScatterElements{2, kernels::ScatterMode::Add},
                        {prim::filled(e.join({planes, pixels}), 0, columns),
                         prim::expand(prim::along(places, 0, 1), e.shape(updates)), updates});
    e.output(e(Pad{}, {prim::reshape(sums, {planes, padded}),
                       e.ints(crops),
                       {},
                       e.ints(prim::axesBetween(2, count + 2))}));
  });
}

/// Samples the image at each moved tap, and then weighs the taps as channels of a pointwise Conv.
void lowerDeformConv(OnnxNode& node) {
  const SlidingWindow window = readWindow(node, true);
  const int64_t groups = node.get<int64_t>("group", 1);
  const int64_t offsetGroups = node.get<int64_t>("offset_group", 1);
  checkWindowList({offsetGroups}, 1, 1, "offset_group");
  node.expand([=](Expander& e) {
    const Wire x = e.input(0);
    const Wire weights = e.input(1);
    window.check(e.rank(weights));
    const size_t count = e.rank(weights) - 2;
    Wires axes;
    Wire positions = e.ints({});
    Ints kernel;
    for (size_t i = 0; i < count; ++i) {
      const auto at = static_cast<int64_t>(i) + 2;
      kernel.push_back(e.size(weights, at));
      const PatchAxis axis(window, i, count, e.length(x, at), e.ints({kernel[i]}));
      axes.push_back(axis.places - e.ints({window.padBegin(i)}));
      positions = e.join({positions, axis.positions});
    }
    if (!window.kernelShape.empty() && window.kernelShape != kernel) {
      fail(ErrorCode::Shape, "kernel_shape ", window.kernelShape, " does not match the weights");
    }
    for (Wire& places : axes) places = prim::expand(places, e.join({e.ints(kernel), positions}));
    const Wire places = e.all(Concat{.axis = -1, .stacks = true}, axes)[0];
    const int64_t tapCount = product({kernel.begin(), kernel.end()}).value();
    const Wire taps = e.ints({tapCount});
    const Wire points = prim::volume(places, count, 2 * count);
    const Wire images = e.length(x, 0) * e.ints({offsetGroups});
    const Wire axisCount = e.ints({static_cast<int64_t>(count)});

    const Wire offsets =
        e.transpose(prim::reshape(e.input(2), {images, taps, axisCount, points}), {0, 1, 3, 2});
    const Wire grid =
        offsets + e.castLike(prim::reshape(places, {taps, points, axisCount}), offsets);
    const Wire grouped =
        prim::reshape(x, {images, e.length(x, 1) / e.ints({offsetGroups}), e.shape(x, 2)});
    Wire samples = e(GridSample{.span = kernels::GridSampling::Span::Pixels}, {grouped, grid});
    if (e.input(4))
      samples = samples * prim::reshape(e.input(4), {images, e.ints({1}), taps, points});
    const Wire patches = prim::reshape(samples, {e.length(x, 0), e.length(x, 1) * taps, positions});
    Ints pointwise(count + 2, 1);
    pointwise[0] = e.size(weights, 0);
    pointwise[1] = checkedMultiply(e.size(weights, 1), tapCount);
    e.output(e(Conv{{}, groups}, {patches, e.reshape(weights, e.ints(pointwise)), e.input(3)}));
  });
}

/// As in PyTorch and ONNX Runtime, the indices count in the result, whatever shape is asked for.
void lowerMaxUnpool(OnnxNode& node) {
  const SlidingWindow window = readWindow(node, false);
  if (window.kernelShape.empty()) fail(ErrorCode::Value, "kernel_shape is required");
  node.expand([=](Expander& e) {
    const Wire x = e.input(0);
    window.check(e.rank(x));
    Wire shape = e.shape(x, 0, 2);
    for (size_t i = 0; i < window.kernelShape.size(); ++i) {
      const Wire lastStart =
          (e.length(x, static_cast<int64_t>(i) + 2) - 1) * e.ints({window.stride(i)});
      shape = e.join({shape, lastStart + e.ints({window.kernelShape[i] - window.padBegin(i) -
                                                 window.padEnd(i)})});
    }
    if (e.input(2)) shape = e.reshape(e.input(2), e.shape(shape));
    const Wire zeros = prim::along(prim::filled(shape, 0, x), 0, 1);
    e.output(e.reshape(
        e(ScatterElements{}, {zeros, prim::along(e.input(1), 0, 1), prim::along(x, 0, 1)}), shape));
  });
}

constexpr auto kPatchAdapters = std::to_array<Adapter>({
    {"Col2Im", 18, 3, 1, lowerCol2Im},
    {"DeformConv", 19, {3, 5}, 1, lowerDeformConv},
    {"MaxUnpool", 9, {2, 3}, 1, lowerMaxUnpool},
});

}  // namespace

Adapters patchAdapters() { return kPatchAdapters; }

}  // namespace stridewise::onnx
