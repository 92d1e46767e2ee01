#include "kernels/image/pixels.h"

#include <array>
#include <cstring>

#include "kernels/copy/convert.h"
#include "kernels/copy/convert_lanes.h"
#include "kernels/elementwise/row_loops.h"

namespace stridewise::kernels {
namespace {

using PixelBytes = Vec<uint8_t>;

/// A shuffle that widens the bytes at `positionOf(lane)` to 32-bit lanes.
template <class PositionOf>
PixelBytes wideningShuffle(const PositionOf& positionOf) {
  std::array<uint32_t, 4> lanes{};
  STRIDEWISE_PLAIN_LOOP
  for (Index lane = 0; lane < 4; ++lane)
    lanes[lane] = 0x80808000U | static_cast<uint32_t>(positionOf(lane));
  return hn::BitCast(Tag<uint8_t>(), hn::LoadU(Tag<uint32_t>(), lanes.data()));
}

HWY_INLINE Floats widened(const uint8_t* bytes, PixelBytes shuffle) {
  const PixelBytes loaded = hn::LoadU(Tag<uint8_t>(), bytes);
  return asFloats(hn::BitCast(Tag<int32_t>(), hn::TableLookupBytesOr0(loaded, shuffle)));
}

/// Four pixels make one vector for each map, whether planar or interleaved.
struct UnpackedVector {
  PixelBytes shuffle;
  Floats factor;
  Floats offset;
};

/// For each of `steps` runs of four pixels, writes one vector, `targetStep` after the last.
[[gnu::noinline]] void unpackVectors(float* to, Index targetStep, const uint8_t* from,
                                     Index pixelBytes, Index steps, const UnpackedVector& vector) {
  const auto [shuffle, factor, offset] = vector;
  for (; steps > 0; --steps, to += targetStep, from += 4 * pixelBytes) {
    hn::StoreU(hn::MulAdd(widened(from, shuffle), factor, offset), Tag<float>(), to);
  }
}

constexpr std::array kLumaWeights{0.299F, 0.587F, 0.114F};

[[gnu::noinline]] void unpackLuma(float* to, const uint8_t* from, Index pixelBytes, Index steps,
                                  const ChannelMap& map) {
  const auto shuffleOf = [&](Index channel) {
    return wideningShuffle([&](Index lane) { return lane * pixelBytes + channel; });
  };
  const PixelBytes red = shuffleOf(0);
  const PixelBytes green = shuffleOf(1);
  const PixelBytes blue = shuffleOf(2);
  const Floats factor = splat(map.factor);
  const Floats offset = splat(map.offset);
  for (; steps > 0; --steps, to += 4, from += 4 * pixelBytes) {
    Floats luma = hn::Mul(widened(from, red), splat(kLumaWeights[0]));
    luma = hn::MulAdd(widened(from, green), splat(kLumaWeights[1]), luma);
    luma = hn::MulAdd(widened(from, blue), splat(kLumaWeights[2]), luma);
    hn::StoreU(hn::MulAdd(luma, factor, offset), Tag<float>(), to);
  }
}

/// The runs of four among `count` bytes, `stride` apart, from which a whole vector can be loaded.
Index loadableSteps(Index count, Index stride) {
  return std::max<Index>(count - ceilDiv<Index>(15, stride) + 3, 0) / 4;
}

/// Pixels are taken in chunks that stay in the cache while each channel is visited.
constexpr Index kChunkPixels = 1024;

/// Bytes that are levels already, or bools that are 0 and 255, go straight to their place. Gives
/// the count of pixels done.
[[gnu::noinline]] Index mergeBytes(uint32_t* pixels, const uint8_t* from, Index count,
                                   const ChannelRow& channel) {
  const bool isMask = channel.dtype == DType::Bool && channel.factor >= 255;
  const bool isLevel = channel.dtype == DType::UInt8 && channel.factor == 1;
  const Index stride = channel.stride;
  if (!(isMask || isLevel) || channel.offset != 0 || stride < 1 || stride > 4) return 0;
  const Tag<uint8_t> d;
  const auto sources =
      hn::Mul(hn::Iota(Tag<uint32_t>(), 0), hn::Set(Tag<uint32_t>(), 0x01010101U * stride));
  const PixelBytes unused = hn::BitCast(d, hn::Set(Tag<uint32_t>(), ~(channel.spread * 255)));
  const PixelBytes shuffle = hn::Or(hn::BitCast(d, sources), unused);
  const PixelBytes forMask = hn::Set(d, isMask ? 255 : 0);
  const Index done = 4 * loadableSteps(count, stride);
  for (Index i = 0; i < done; i += 4) {
    const PixelBytes levels = hn::TableLookupBytesOr0(hn::LoadU(d, from + i * stride), shuffle);
    const PixelBytes raised = hn::IfThenZeroElse(hn::Eq(levels, hn::Zero(d)), forMask);
    auto* const to = reinterpret_cast<uint8_t*>(pixels + i);
    hn::StoreU(hn::Or3(hn::LoadU(d, to), levels, raised), d, to);
  }
  return done;
}

[[gnu::noinline]] void mergeChannel(uint32_t* pixels, const float* values, Index count,
                                    const ChannelRow& channel) {
  const Tag<uint32_t> d;
  const Floats factor = splat(channel.factor);
  const Floats offset = splat(channel.offset);
  const auto spread = hn::Set(d, channel.spread);
  for (Index i = 0; i < count; i += 4) {
    const Floats scaled = hn::MulAdd(loadLanes(values + i), factor, offset);
    const Floats level = atMost(hn::IfThenElseZero(hn::Gt(scaled, splat(0)), scaled), splat(255));
    const auto bytes = hn::Mul(hn::BitCast(d, roundedSmall(level)), spread);
    hn::StoreU(hn::Or(hn::LoadU(d, pixels + i), bytes), d, pixels + i);
  }
}

}  // namespace

void unpackPixels(float* target, const uint8_t* pixels, Index count, Index pixelBytes,
                  const ChannelMaps& maps, bool planar) {
  const auto channels = static_cast<Index>(maps.size());
  const Index steps = loadableSteps(count, pixelBytes);
  if (maps[0].source == ChannelMap::kLuma) {
    unpackLuma(target, pixels, pixelBytes, steps, maps[0]);
  } else {
    std::array<UnpackedVector, 4> vectors;
    STRIDEWISE_PLAIN_LOOP
    for (Index v = 0; v < channels; ++v) {
      const auto mapOf = [&](Index lane) { return maps[planar ? v : (4 * v + lane) % channels]; };
      std::array<float, 4> factors{};
      std::array<float, 4> offsets{};
      const PixelBytes shuffle = wideningShuffle([&](Index lane) {
        factors[lane] = mapOf(lane).factor;
        offsets[lane] = mapOf(lane).offset;
        return (planar ? lane : (4 * v + lane) / channels) * pixelBytes + mapOf(lane).source;
      });
      vectors[v] = {shuffle, loadLanes(factors.data()), loadLanes(offsets.data())};
    }
    for (Index start = 0; start < 4 * steps; start += std::min(kChunkPixels, 4 * steps - start)) {
      for (Index v = 0; v < channels; ++v) {
        unpackVectors(target + (planar ? v * count + start : start * channels + 4 * v),
                      planar ? 4 : 4 * channels, pixels + start * pixelBytes, pixelBytes,
                      std::min(kChunkPixels / 4, steps - start / 4), vectors[v]);
      }
    }
  }
  for (Index i = 4 * steps; i < count; ++i) {
    const uint8_t* const pixel = pixels + i * pixelBytes;
    STRIDEWISE_PLAIN_LOOP
    for (Index c = 0; c < channels; ++c) {
      const float value =
          maps[c].source == ChannelMap::kLuma
              ? pixel[0] * kLumaWeights[0] + pixel[1] * kLumaWeights[1] + pixel[2] * kLumaWeights[2]
              : pixel[maps[c].source];
      target[planar ? c * count + i : i * channels + c] = value * maps[c].factor + maps[c].offset;
    }
  }
}

void packPixels(uint32_t* target, Index count, uint32_t blank,
                std::span<const ChannelRow> channels) {
  std::array<float, kChunkPixels> values;
  std::array<uint32_t, kChunkPixels> pixels;
  for (Index start = 0; start < count;) {
    const Index chunk = std::min(kChunkPixels, count - start);
    const Index padded = ceilDiv<Index>(chunk, 4) * 4;
    std::fill_n(pixels.data(), padded, blank);
    for (const ChannelRow& channel : channels) {
      const std::byte* const from =
          advanceBytes(channel.data, start * channel.stride, itemSize(channel.dtype));
      const Index done =
          mergeBytes(pixels.data(), reinterpret_cast<const uint8_t*>(from), chunk, channel);
      hn::StoreU(splat(0), Tag<float>(), values.data() + padded - 4);
      convertRow(DType::Float32, values.data() + done, channel.dtype, from + done * channel.stride,
                 channel.stride, chunk - done);
      mergeChannel(pixels.data() + done, values.data() + done, padded - done, channel);
    }
    std::memcpy(target + start, pixels.data(), chunk * sizeof(uint32_t));
    start += chunk;
  }
}

}  // namespace stridewise::kernels
