#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// Pools regions of images to one size: ONNX's RoiAlign and MaxRoiPool. Inputs: x, [N, C, H, W];
/// the regions, [R, 4], as (x1, y1, x2, y2); and the image of each, [R]. The result is [R, C, h,
/// w].
struct RoiPool {
  /// What a bin becomes: the mean of its interpolated samples, the largest term of any of those, or
  /// the largest of the whole pixels that it touches.
  enum class Mode : uint8_t { Mean, LargestTerm, LargestPixel };

  static constexpr int64_t kMaxSamples = 1024;
  Mode mode = Mode::Mean;
  int64_t height = 1;
  int64_t width = 1;
  /// Along each axis of a bin; 0 for about one in each pixel.
  int64_t samples = 0;
  /// From the regions' numbers to pixels.
  float scale = 1;
  /// Whether those numbers count from a pixel's edge. Otherwise a region is at least a pixel large.
  bool halfPixel = false;

  auto attributes() { return std::tie(mode, height, width, samples, scale, halfPixel); }
  std::string_view name() const { return mode == Mode::LargestPixel ? "MaxRoiPool" : "RoiAlign"; }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
