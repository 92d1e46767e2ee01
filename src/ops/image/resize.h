#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// ONNX's Resize. Inputs: x, a region (for `Coordinates::CropAndResize`), and either scales or
/// sizes, with one entry for each of `axes`. An empty input counts as omitted. Integers are rounded
/// to nearest even, and saturate.
struct Resize {
  static constexpr std::string_view kName = "Resize";

  // src/onnx/ops/image.cpp lists the names in these orders.
  enum class Mode : uint8_t { Nearest, Linear, Cubic };
  /// Where a new position lies on the old axis.
  enum class Coordinates : uint8_t {
    HalfPixel,
    HalfPixelSymmetric,
    PytorchHalfPixel,
    AlignCorners,
    Asymmetric,
    TfHalfPixelForNn,
    CropAndResize,
  };
  enum class Rounding : uint8_t { PreferFloor, PreferCeil, Floor, Ceil, CeilWhenShrinking };
  enum class Aspect : uint8_t { Stretch, NotLarger, NotSmaller };

  Mode mode = Mode::Nearest;
  Coordinates coordinates = Coordinates::HalfPixel;
  Rounding rounding = Rounding::PreferFloor;
  Aspect aspect = Aspect::Stretch;
  bool antialias = false;
  bool excludeOutside = false;
  float cubicCoefficient = -0.75F;
  float extrapolationValue = 0;
  /// Default: all.
  std::optional<Ints> axes = std::nullopt;

  auto attributes() {
    return std::tie(mode, coordinates, rounding, aspect, antialias, excludeOutside,
                    cubicCoefficient, extrapolationValue, axes);
  }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
