#pragma once

#include <cstdint>
#include <span>
#include <tuple>

#include "tensor/tensor.h"

namespace stridewise::kernels {

/// One channel of a result, as `source channel * factor + offset`.
struct ChannelMap {
  /// In place of a channel: the BT.601 luma of the first three.
  static constexpr uint8_t kLuma = 4;

  uint8_t source = 0;
  float factor = 1;
  float offset = 0;

  auto attributes() { return std::tie(source, factor, offset); }
};

using ChannelMaps = SmallVector<ChannelMap, 4>;

/// Turns `count` pixels of 1 to 4 bytes into floats, with one plane for each of 1 to 4 maps if
/// `planar`, else interleaved. `kLuma` may only be the source of a single map.
void unpackPixels(float* target, const uint8_t* pixels, Index count, Index pixelBytes,
                  const ChannelMaps& maps, bool planar);

/// A row of one channel, and the bytes of an RGBA pixel that it fills.
struct ChannelRow {
  const std::byte* data;
  DType dtype;
  Index stride;
  float factor;
  float offset;
  /// 1 in each of those bytes.
  uint32_t spread;
};

/// Writes `count` RGBA pixels: `blank`, with each channel scaled, clamped and rounded into its
/// bytes. NaN gives 0.
void packPixels(uint32_t* target, Index count, uint32_t blank,
                std::span<const ChannelRow> channels);

}  // namespace stridewise::kernels
