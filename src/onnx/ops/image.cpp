// Resizing, sampling and box suppression.
#include <array>

#include "onnx/import/adapter.h"
#include "onnx/import/primitives.h"
#include "ops/image/grid_sample.h"
#include "ops/image/nms.h"
#include "ops/image/resize.h"
#include "ops/image/roi_pool.h"

namespace stridewise::onnx {
namespace {

/// Where `Resize` rounds blended integers, ONNX Runtime's plain linear one truncates them.
void becomeResize(OnnxNode& node, const Resize& op, const ValueIds& inputs) {
  if (op.mode != Resize::Mode::Linear || op.antialias) {
    node.become(op, inputs);
    return;
  }
  const auto write = [=](Expander& e) {
    const Wire x = e.input(0);
    const auto resized = [&](Wire source) {
      return e(op, {source, e.input(1), e.input(2), e.input(3)});
    };
    // The factor lifts a sum that rounding left just short of a whole number.
    e.output(isInteger(e.dtype(x))
                 ? e.castLike(resized(e.cast(x, DType::Float64)) * (1 + 0x1p-49), x)
                 : resized(x));
  };
  node.become(node.expansionOf(Expansion::ruleOf(write), {}, 1), inputs);
}

/// Upsample, and Resize in opset 10, have no choice of coordinates; these are ONNX Runtime's.
void lowerResizeByScales(OnnxNode& node) {
  ValueId scales = node.input(1);
  if (scales == kNoValue) {
    const auto listed = node.require<std::vector<float>>("scales");
    scales = node.constant(Tensor::of({std::ssize(listed)}, listed));
  }
  const bool blends = node.choose<size_t>("mode", {"nearest", "linear", "bilinear"}) != 0;
  becomeResize(node,
               {.mode = blends ? Resize::Mode::Linear : Resize::Mode::Nearest,
                .coordinates = Resize::Coordinates::Asymmetric,
                .rounding = Resize::Rounding::CeilWhenShrinking},
               {node.input(0), kNoValue, scales});
}

void lowerResize(OnnxNode& node) {
  Resize op{
      .mode = node.choose<Resize::Mode>("mode", {"nearest", "linear", "cubic"}),
      .coordinates = node.choose<Resize::Coordinates>(
          "coordinate_transformation_mode",
          {"half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners",
           "asymmetric", "tf_half_pixel_for_nn", "tf_crop_and_resize"}),
      .rounding = node.choose<Resize::Rounding>(
          "nearest_mode", {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"}),
      .excludeOutside = node.get<bool>("exclude_outside", false),
      .cubicCoefficient = node.get<float>("cubic_coeff_a", -0.75F),
      .extrapolationValue = node.get<float>("extrapolation_value", 0),
  };
  if (node.opset() >= 18) {
    op.aspect = node.choose<Resize::Aspect>("keep_aspect_ratio_policy",
                                            {"stretch", "not_larger", "not_smaller"});
    op.antialias = node.get<bool>("antialias", false);
    op.axes = node.find<Ints>("axes");
  }
  becomeResize(node, op, node.inputs());
}

void lowerNonMaxSuppression(OnnxNode& node) {
  node.become(NonMaxSuppression{node.get<bool>("center_point_box", false)});
}

void lowerGridSample(OnnxNode& node) {
  using Sampling = kernels::GridSampling;
  // Opset 20 dropped the "bi", but exporters mix the two spellings.
  constexpr std::array kModes{Sampling::Mode::Linear, Sampling::Mode::Cubic,
                              Sampling::Mode::Nearest};
  node.become(GridSample{
      kModes[node.choose<size_t>("mode", {"linear", "cubic", "nearest", "bilinear", "bicubic"}) %
             3],
      node.choose<Sampling::Padding>("padding_mode", {"zeros", "border", "reflection"}),
      node.get<bool>("align_corners", false) ? Sampling::Span::Centers : Sampling::Span::Edges});
}

void lowerAffineGrid(OnnxNode& node) {
  const bool alignsCorners = node.get<bool>("align_corners", false);
  node.expand([=](Expander& e) {
    const Wire size = e.input(1);
    const int64_t count = e.size(size, 0) - 2;
    if (count != 2 && count != 3)
      fail(ErrorCode::Shape, "the size must have 4 or 5 entries, not ", count + 2);
    requireFloat(e.type(e.input(0)), "theta");
    const auto axes = static_cast<size_t>(count);
    const Wire theta = prim::reshape(e.input(0), {prim::slice(size, 0, 0, 1), e.ints(Ints(axes, 1)),
                                                  e.ints({count, count + 1})});
    Wire grid = prim::pick(theta, -1, count);
    for (int64_t i = 0; i < count; ++i) {
      const Wire length = prim::slice(size, 0, i + 2, i + 3);
      const Wire halfSteps = (length - 1 - prim::range(length)) * 2 + (alignsCorners ? 0 : 1);
      const Wire whole = alignsCorners ? prim::binary(BinaryKind::Max, length - 1, 1) : length;
      const Wire places = 1 - e.castLike(halfSteps, theta) / e.castLike(whole, theta);
      grid = grid + prim::along(places, static_cast<size_t>(i) + 1, axes + 2) *
                        prim::pick(theta, -1, count - 1 - i);
    }
    e.output(grid);
  });
}

void lowerRoiAlign(OnnxNode& node) {
  node.become(
      RoiPool{node.choose<RoiPool::Mode>("mode", {"avg", "max"}),
              node.get<int64_t>("output_height", 1), node.get<int64_t>("output_width", 1),
              node.get<int64_t>("sampling_ratio", 0), node.get<float>("spatial_scale", 1),
              node.opset() >= 16 && !node.choose<bool>("coordinate_transformation_mode",
                                                       {"half_pixel", "output_half_pixel"})});
}

void lowerMaxRoiPool(OnnxNode& node) {
  const Ints pooled = node.require<Ints>("pooled_shape");
  if (pooled.size() != 2) fail(ErrorCode::Shape, "pooled_shape ", pooled, " must have 2 values");
  const RoiPool op{RoiPool::Mode::LargestPixel, pooled[0], pooled[1], 0,
                   node.get<float>("spatial_scale", 1)};
  node.expand([=](Expander& e) {
    const Wire regions = e.input(1);
    e.output(e(op, {e.input(0), prim::slice(regions, 1, 1),
                    e.cast(prim::pick(regions, 1, 0), DType::Int64)}));
  });
}

constexpr auto kImageAdapters = std::to_array<Adapter>({
    {"AffineGrid", 20, 2, 1, lowerAffineGrid},
    {"GridSample", 16, 2, 1, lowerGridSample},
    {"MaxRoiPool", 1, 2, 1, lowerMaxRoiPool},
    {"NonMaxSuppression", 10, {2, 5}, 1, lowerNonMaxSuppression},
    {"Resize", 10, 2, 1, lowerResizeByScales},
    // The region and scales are required until opset 13, but exporters omit them.
    {"Resize", 11, {1, 4}, 1, lowerResize},
    {"RoiAlign", 10, 3, 1, lowerRoiAlign},
    {"Upsample", 7, 1, 1, lowerResizeByScales},
    {"Upsample", 9, 2, 1, lowerResizeByScales},
});

}  // namespace

Adapters imageAdapters() { return kImageAdapters; }

}  // namespace stridewise::onnx
