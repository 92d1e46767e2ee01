#pragma once

#include "kernels/image/pixels.h"
#include "ops/core/op.h"

namespace stridewise {

/// uint8 pixels to a float32 batch, in one pass. The input is [height, width] or [height, width,
/// channels], or a batch of the latter; its 1 to 4 channels are grey or RGB, and then perhaps
/// alpha.
struct FromImage {
  static constexpr std::string_view kName = "FromImage";
  /// NHWC; otherwise NCHW.
  bool channelsLast = false;
  /// One for each channel of the result. Sources are those of RGBA, which every image is read as.
  kernels::ChannelMaps maps;

  auto attributes() { return std::tie(channelsLast, maps); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// [height, width, channels] of any dtype to uint8 RGBA, in one pass. A second input, which
/// broadcasts to [height, width], gives the alpha: true or 1.0 is opaque, and an integer is a
/// level.
struct ToImage {
  static constexpr std::string_view kName = "ToImage";
  /// One for each channel of the input. Its `source` is the byte of RGBA to fill; `kLuma` fills all
  /// three colours.
  kernels::ChannelMaps maps;

  auto attributes() { return std::tie(maps); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
