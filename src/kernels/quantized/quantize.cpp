#include "kernels/quantized/quantize.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/copy/convert_lanes.h"
#include "kernels/simd/barriers.h"
#include "parallel/parallel.h"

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

HWY_NOINLINE void dequantizeRun(const uint8_t* bytes, Index count, const Quantization& quantization,
                                float* values) {
  const Tag<int32_t> tag;
  const int flip = quantization.isSigned ? 0x80 : 0;
  const Int32s zeroPoint = hn::Set(tag, quantization.zeroPoint ^ flip);
  const Floats scale = splat(quantization.scale);
  STRIDEWISE_PLAIN_LOOP
  for (const float* const end = values + count; values != end; values += 8, bytes += 8) {
    keepAsPointer(values);
    for (Index i = 0; i < 8; i += 4) {
      const Int32s raised = hn::Xor(loadLanes(bytes + i), hn::Set(tag, flip));
      storeLanes(hn::Mul(asFloats(hn::Sub(raised, zeroPoint)), scale), values + i);
    }
  }
}

/// Visits, in parallel, runs of a multiple of 16 values, and returns where the rest starts.
HWY_NOINLINE Index forEachWholeRun(Index count,
                                   FunctionRef<void(Index begin, Index length, int thread)> visit) {
  const Index whole = count - count % kQuantizeStep;
  parallelFor(ceilDiv(whole, kQuantizeBlock), 5 * kQuantizeBlock,
              [&](Index block, Index end, int thread) {
                for (; block < end; ++block) {
                  const Index begin = block * kQuantizeBlock;
                  visit(begin, std::min(kQuantizeBlock, whole - begin), thread);
                }
              });
  return whole;
}

template <class From, class To>
void convertInRuns(void (*convert)(const From*, Index, const Quantization&, To*), const From* from,
                   Index count, const Quantization& quantization, To* to) {
  const Index whole = forEachWholeRun(count, [&](Index begin, Index length, int /*thread*/) {
    convert(from + begin, length, quantization, to + begin);
  });
  if (whole == count) return;
  std::array<From, kQuantizeStep> tail{};
  std::array<To, kQuantizeStep> converted;
  std::copy(from + whole, from + count, tail.data());
  convert(tail.data(), kQuantizeStep, quantization, converted.data());
  std::copy_n(converted.data(), count - whole, to + whole);
}

}  // namespace

HWY_NOINLINE void quantizeRun(const float* values, Index count, const Quantization& quantization,
                              uint8_t* bytes) {
  const Tag<int16_t> halves;
  const Tag<uint8_t> narrow;
  const uint8_t flip = quantization.isSigned ? 0x80 : 0;
  const Int32s zeroPoint = hn::Set(Tag<int32_t>(), quantization.zeroPoint ^ flip);
  const Floats scale = splat(quantization.scale);
  const auto rounded = [&](Index i) {
    const Floats steps = hn::Div(hn::LoadU(Tag<float>(), values + i), scale);
    // The bits of a sum that is too large to round still saturate.
    return hn::Add(roundedSmall(atLeast(splat(-kLargestByte), steps)), zeroPoint);
  };
  STRIDEWISE_PLAIN_LOOP
  for (Index done = 0; done < count; done += kQuantizeStep, values += kQuantizeStep) {
    keepAsPointer(values);
    const auto low = hn::OrderedDemote2To(halves, rounded(0), rounded(4));
    const auto high = hn::OrderedDemote2To(halves, rounded(8), rounded(12));
    hn::StoreU(hn::Xor(hn::OrderedDemote2To(narrow, low, high), hn::Set(narrow, flip)), narrow,
               bytes + done);
  }
}

void quantize(const float* values, Index count, const Quantization& quantization, uint8_t* bytes) {
  convertInRuns(quantizeRun, values, count, quantization, bytes);
}

void dequantize(const uint8_t* bytes, Index count, const Quantization& quantization,
                float* values) {
  convertInRuns(dequantizeRun, bytes, count, quantization, values);
}

RowKernel lowerNaNKernel() {
  return {[](void* out, const RowInputs& in, Index count) {
    const auto* values = reinterpret_cast<const float*>(in.a.data);
    STRIDEWISE_PLAIN_LOOP
    for (Index i = 0; i < count; i += 4) {
      storeLanes(atLeast(splat(-HUGE_VALF), loadLanes(values + i * in.a.stride)),
                 static_cast<float*>(out) + i);
    }
  }};
}

Quantization quantizationFor(const float* values, Index count) {
  const ThreadScratch<ValueRange> ranges(1);
  for (int thread = 0; thread < threadCount(); ++thread) *ranges[thread] = {};
  const Index whole = forEachWholeRun(count, [&](Index begin, Index length, int thread) {
    widenValueRange(values + begin, length, *ranges[thread]);
  });
  ValueRange range;
  const auto include = [&](float value) {
    range = {std::min(range.low, value), std::max(range.high, value)};
  };
  STRIDEWISE_PLAIN_LOOP
  for (Index i = whole; i < count; ++i) include(values[i]);
  STRIDEWISE_PLAIN_LOOP
  for (int thread = 0; thread < threadCount(); ++thread) {
    include(ranges[thread]->low);
    include(ranges[thread]->high);
  }
  const float scale = range.high == range.low ? 1 : (range.high - range.low) / kLargestByte;
  const float zero = -range.low / scale;
  return {scale, static_cast<uint8_t>(zero > 0 ? std::nearbyint(std::min(zero, kLargestByte)) : 0)};
}

}  // namespace stridewise::kernels
