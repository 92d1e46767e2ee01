// Resizing and box suppression.
#include <array>

#include "onnx/import/adapter.h"
#include "ops/image/nms.h"
#include "ops/image/resize.h"

namespace stridewise::onnx {
namespace {

/// Opset 10 has no choice of coordinates; these are the ones that ONNX Runtime gives it.
void lowerResizeByScales(OnnxNode& node) {
  node.become(Resize{.mode = node.choose<Resize::Mode>("mode", {"nearest", "linear"}),
                     .coordinates = Resize::Coordinates::Asymmetric,
                     .rounding = Resize::Rounding::CeilWhenShrinking},
              {node.input(0), kNoValue, node.input(1)});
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
  node.become(op);
}

void lowerNonMaxSuppression(OnnxNode& node) {
  node.become(NonMaxSuppression{node.get<bool>("center_point_box", false)});
}

constexpr auto kImageAdapters = std::to_array<Adapter>({
    {"NonMaxSuppression", 10, {2, 5}, 1, lowerNonMaxSuppression},
    {"Resize", 10, 2, 1, lowerResizeByScales},
    // The region and scales are required until opset 13, but exporters omit them.
    {"Resize", 11, {1, 4}, 1, lowerResize},
});

}  // namespace

Adapters imageAdapters() { return kImageAdapters; }

}  // namespace stridewise::onnx
