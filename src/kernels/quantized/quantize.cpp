#include "kernels/quantized/quantize.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/simd/barriers.h"
#include "kernels/simd/vector_math.h"

namespace stridewise::kernels {
namespace {

constexpr Index kQuantizeStep = 16;
constexpr Index kQuantizeBlock = 4096;
constexpr float kLargestByte = 255;

struct ValueRange {
  float low = 0;
  float high = 0;
};

HWY_NOINLINE void widenValueRange(const float* values, Index count, ValueRange& range) {
  const Tag<float> tag;
  Vec<float> lows[4];
  Vec<float> highs[4];
  for (auto& low : lows) low = hn::Set(tag, range.low);
  for (auto& high : highs) high = hn::Set(tag, range.high);
  HWY_UNROLL(1)
  for (const float* const end = values + count; values != end; values += kQuantizeStep) {
    keepAsPointer(values);
    for (Index i = 0; i < 4; ++i) {
      const auto next = hn::LoadU(tag, values + 4 * i);
      lows[i] = atMost(lows[i], next);
      highs[i] = atLeast(highs[i], next);
    }
  }
  range.low = hn::ReduceMin(tag, hn::Min(hn::Min(lows[0], lows[1]), hn::Min(lows[2], lows[3])));
  range.high =
      hn::ReduceMax(tag, hn::Max(hn::Max(highs[0], highs[1]), hn::Max(highs[2], highs[3])));
}

HWY_NOINLINE void quantizeToBytes(const float* values, Index count, Quantization quantization,
                                  std::uint8_t* bytes) {
  const Tag<float> tag;
  const Tag<std::int32_t> integers;
  const Tag<std::int16_t> halves;
  const Tag<std::uint8_t> narrow;
  // Adding 1.5 × 2^23 rounds a small value to an integer and leaves it in the low bits.
  const auto rounder = hn::Set(tag, 0x1.8p23F);
  const auto offset =
      hn::Sub(hn::Set(integers, quantization.zeroPoint), hn::BitCast(integers, rounder));
  const auto quantize = [&](Index i) {
    const auto steps = hn::Div(hn::LoadU(tag, values + i), hn::Set(tag, quantization.scale));
    const auto bounded = atLeast(hn::Set(tag, -kLargestByte), steps);
    return hn::Add(hn::BitCast(integers, hn::Add(bounded, rounder)), offset);
  };
  HWY_UNROLL(1)
  for (Index done = 0; done < count; done += kQuantizeStep, values += kQuantizeStep) {
    keepAsPointer(values);
    const auto low = hn::OrderedDemote2To(halves, quantize(0), quantize(4));
    const auto high = hn::OrderedDemote2To(halves, quantize(8), quantize(12));
    hn::StoreU(hn::OrderedDemote2To(narrow, low, high), narrow, bytes + done);
  }
}

Quantization quantizationOver(ValueRange range) {
  const float scale = range.high == range.low ? 1 : (range.high - range.low) / kLargestByte;
  const float zero = -range.low / scale;
  return {scale,
          static_cast<std::uint8_t>(zero > 0 ? std::nearbyint(std::min(zero, kLargestByte)) : 0)};
}

}  // namespace

Quantization quantizeDynamically(const float* values, Index count, std::uint8_t* bytes) {
  const Index whole = count - count % kQuantizeStep;
  std::array<float, kQuantizeStep> tail{};
  std::copy(values + whole, values + count, tail.data());

  ValueRange range;
  widenValueRange(tail.data(), kQuantizeStep, range);
  for (Index done = 0; done < whole; done += kQuantizeBlock) {
    widenValueRange(values + done, std::min(kQuantizeBlock, whole - done), range);
  }

  const Quantization quantization = quantizationOver(range);
  for (Index done = 0; done < whole; done += kQuantizeBlock) {
    quantizeToBytes(values + done, std::min(kQuantizeBlock, whole - done), quantization,
                    bytes + done);
  }
  std::array<std::uint8_t, kQuantizeStep> tailBytes{};
  quantizeToBytes(tail.data(), kQuantizeStep, quantization, tailBytes.data());
  std::copy_n(tailBytes.data(), count - whole, bytes + whole);
  return quantization;
}

}  // namespace stridewise::kernels
