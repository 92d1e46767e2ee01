#include "kernels/matmul/packed_weights.h"

#include <algorithm>

#include "kernels/copy/convert.h"
#include "kernels/matmul/packed_lanes.h"
#include "kernels/simd/barriers.h"

namespace stridewise::kernels {
namespace {

template <bool kIsBFloat>
HWY_NOINLINE void widenHalfRows(const std::byte* halves, Index count, float* out) {
  const auto mask = halfFieldMask();
  const Floats bias = keepInRegister(splat(kHalfBias));
  STRIDEWISE_PLAIN_LOOP
  for (; count > 0; --count, halves += 2 * kPackedWidth, out += kPackedWidth) {
    keepAsPointer(halves);
    keepAsPointer(out);
    PanelRow<float> row = widenHalves<kIsBFloat>(halves, mask);
    if (!kIsBFloat) {
      for (Floats& values : row) values = hn::Mul(values, bias);
    }
    storePanelRow(row, out);
  }
}

HWY_NOINLINE bool areFiniteHalves(const uint16_t* halves, Index count) {
  uint16_t largest = 0;
  HWY_UNROLL(1)
  for (Index i = 0; i < count; ++i) largest = std::max<uint16_t>(largest, halves[i] & 0x7FFFU);
  return largest < 0x7C00;
}

/// Decodes rows of one block.
HWY_NOINLINE void decodeBlockRows(const PackedWeights& weights, const uint8_t* panel, Index begin,
                                  Index end, const float* scales, const float* zeroPoints,
                                  float* out) {
  const int bits = weights.coding.bits;
  const uint32_t mask = (1U << bits) - 1;
  const uint32_t swap = weights.coding.swapsNibbles ? 4 : 0;
  const float* const table = weights.table;
  const PanelRow<float> factors = loadPanelRow<float>(scales);
  const PanelRow<float> zeros = loadPanelRow<float>(zeroPoints);
  const Index perLane = weights.coding.codesPerLane();
  const auto* lanes = reinterpret_cast<const uint32_t*>(panel) + begin / perLane * kPackedWidth;
  auto shift = static_cast<uint32_t>(begin % perLane * bits);
  STRIDEWISE_PLAIN_LOOP
  for (Index row = begin; row < end; ++row, out += kPackedWidth) {
    keepAsPointer(out);
    if (table != nullptr) {
      STRIDEWISE_PLAIN_LOOP
      for (Index i = 0; i < kPackedWidth; ++i) {
        out[i] = table[lanes[i] >> (shift ^ swap) & mask] * scales[i];
      }
    } else {
      const PanelRow<uint32_t> words = loadPanelRow<uint32_t>(lanes);
      for (size_t i = 0; i < 4; ++i) {
        const auto codes = hn::And(hn::ShiftRightSame(words[i], static_cast<int>(shift)),
                                   hn::Set(Tag<uint32_t>(), mask));
        const Floats values = hn::ConvertTo(Tag<float>(), hn::BitCast(Tag<int32_t>(), codes));
        hn::StoreU(hn::Mul(hn::Sub(values, zeros[i]), factors[i]), Tag<float>(), out + 4 * i);
      }
    }
    shift = (shift + static_cast<uint32_t>(bits)) % 32;
    if (shift == 0) lanes += kPackedWidth;
  }
}

const float* asBlockFloats(const BlockValues& values, Index first, Index count, float* scratch) {
  const std::byte* from = advanceBytes(values.data, first * kPackedWidth, itemSize(values.dtype));
  if (values.dtype == DType::Float32) return reinterpret_cast<const float*>(from);
  convertRow(DType::Float32, scratch, values.dtype, from, 1, count * kPackedWidth);
  return scratch;
}

}  // namespace

bool holdsFiniteHalves(const Tensor& weights) {
  if (!weights.isDense()) return false;
  constexpr Index kPiece = 65536;
  for (Index done = 0, count = 0; done < weights.size(); done += count) {
    count = std::min(kPiece, weights.size() - done);
    if (!areFiniteHalves(weights.data<uint16_t>() + done, count)) return false;
  }
  return true;
}

HWY_NOINLINE void PackedWeights::readBlocks(Index column, Index begin, Index end,
                                            CodeBlocks& blocks) const {
  const Index size = coding.blockSize;
  const Index block = begin / size;
  const Index count = std::min(CodeBlocks::kMost, ceilDiv(end, size) - block);
  const Index first = column / kPackedWidth * ceilDiv(depth, size) + block;
  float* const zeros = blocks.widened.data() + CodeBlocks::kMost * kPackedWidth;
  blocks.codes = reinterpret_cast<const uint8_t*>(panelAt(column));
  blocks.begin = block * size;
  blocks.end =
      std::min((block + count) * size, ceilDiv(end, coding.codesPerLane()) * coding.codesPerLane());
  blocks.scales = asBlockFloats(scales, first, count, blocks.widened.data());
  blocks.zeroPointStep = zeroPoints.data != nullptr ? kPackedWidth : 0;
  if (zeroPoints.data != nullptr) {
    blocks.zeroPoints = asBlockFloats(zeroPoints, first, count, zeros);
    const Index raised = zeroPoints.dtype == DType::Int8 ? count * kPackedWidth : 0;
    STRIDEWISE_PLAIN_LOOP
    for (Index i = 0; i < raised; i += 4) {
      hn::StoreU(hn::Add(hn::LoadU(Tag<float>(), zeros + i), splat(coding.zeroPoint)), Tag<float>(),
                 zeros + i);
    }
  } else {
    blocks.zeroPoints = std::fill_n(zeros, kPackedWidth, coding.zeroPoint) - kPackedWidth;
  }
}

const float* PackedWeights::panel(Index column, Index begin, Index count, float* scratch) const {
  const std::byte* const halves = panelAt(column) + begin * 2 * kPackedWidth;
  switch (coding.format) {
    case WeightFormat::Float32:
      return reinterpret_cast<const float*>(panelAt(column)) + begin * kPackedWidth;
    case WeightFormat::Float16:
      convertRow(DType::Float32, scratch, DType::Float16, halves, 1, count * kPackedWidth);
      return scratch;
    case WeightFormat::FiniteFloat16:
      widenHalfRows<false>(halves, count, scratch);
      return scratch;
    case WeightFormat::BFloat16:
      widenHalfRows<true>(halves, count, scratch);
      return scratch;
    case WeightFormat::Codes:
      break;
  }
  CodeBlocks blocks;
  for (Index row = begin, end = begin + count; row < end;) {
    readBlocks(column, row, end, blocks);
    for (Index i = 0; row < std::min(end, blocks.end); ++i) {
      const Index next = std::min(end, blocks.begin + (i + 1) * coding.blockSize);
      decodeBlockRows(*this, blocks.codes, row, next, blocks.scales + i * kPackedWidth,
                      blocks.zeroPoints + i * blocks.zeroPointStep,
                      scratch + (row - begin) * kPackedWidth);
      row = next;
    }
  }
  return scratch;
}

}  // namespace stridewise::kernels
