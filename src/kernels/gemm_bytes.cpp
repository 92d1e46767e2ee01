#include "kernels/gemm_bytes.h"

#include <algorithm>
#include <array>

#include "kernels/keep_pointer.h"

namespace stridewise::kernels {
namespace {

/// Flipping this bit of an int8 gives the uint8 that is 128 higher.
constexpr std::uint8_t kByteSignBit = 0x80;

HWY_INLINE void storeAsPairs(Vec<std::int16_t> values, std::uint32_t* pairs) {
  const Tag<std::uint32_t> tag;
  hn::StoreU(hn::BitCast(tag, values), tag, pairs);
}

HWY_NOINLINE void widenByteRow(const std::uint8_t* bytes, Index count, std::uint8_t flip,
                               std::int32_t zeroPoint, std::uint32_t* pairs) {
  const Tag<std::int16_t> wide;
  const hn::Full64<std::uint8_t> narrow;
  const std::int32_t offset = zeroPoint + flip;
  Index k = 0;
  HWY_UNROLL(1)
  for (; k + 8 <= count; k += 8) {
    const auto values =
        hn::Xor(hn::PromoteTo(wide, hn::LoadU(narrow, bytes + k)), hn::Set(wide, flip));
    storeAsPairs(hn::Sub(values, hn::Set(wide, static_cast<std::int16_t>(offset))), pairs + k / 2);
  }
  const auto half = [&](Index i) -> std::uint32_t {
    return i < count ? static_cast<std::uint16_t>((bytes[i] ^ flip) - offset) : 0;
  };
  HWY_UNROLL(1)
  for (; k < count; k += 2) pairs[k / 2] = half(k) | half(k + 1) << 16U;
}

HWY_NOINLINE void packBytePanel(const ByteMatrix& right, Index column, std::uint8_t* panel) {
  const Matrix<std::uint8_t>& matrix = right.bytes;
  const std::uint8_t flip = right.isSigned ? kByteSignBit : 0;
  const Index width = std::min(kBytePanelWidth, matrix.columns - column);
  Index row = 0;
  if (width == kBytePanelWidth && matrix.columnStride == 1) {
    const Tag<std::uint8_t> tag;
    const auto load = [&](Index i) {
      return hn::Xor(hn::LoadU(tag, matrix.at(i, column)), hn::Set(tag, flip));
    };
    for (; row + 2 <= matrix.rows; row += 2) {
      hn::StoreInterleaved2(load(row), load(row + 1), tag, panel + row * kBytePanelWidth);
    }
  }
  std::fill(panel + row * kBytePanelWidth, panel + 2 * pairCount(matrix.rows) * kBytePanelWidth, 0);
  for (; row < matrix.rows; ++row) {
    std::uint8_t* out = panel + row / 2 * 2 * kBytePanelWidth + row % 2;
    HWY_UNROLL(1)
    for (Index lane = 0; lane < width; ++lane)
      out[2 * lane] = *matrix.at(row, column + lane) ^ flip;
  }
}

}  // namespace

void widenRows(const ByteMatrix& left, const std::int32_t* zeroPoints, std::uint32_t* pairs) {
  const Matrix<std::uint8_t>& matrix = left.bytes;
  if (matrix.columns == 0) return;
  for (Index row = 0; row < matrix.rows; ++row) {
    widenByteRow(matrix.at(row, 0), matrix.columns, left.isSigned ? kByteSignBit : 0,
                 zeroPoints[row], pairs + row * pairCount(matrix.columns));
  }
}

void packBytePanels(const ByteMatrix& right, std::uint8_t* packed) {
  for (Index column = 0; column < right.bytes.columns; column += kBytePanelWidth) {
    packBytePanel(right, column, packed + 2 * column * pairCount(right.bytes.rows));
  }
}

const std::uint32_t* BytePanels::panel(Index column, Index begin, Index count,
                                       std::uint32_t* scratch) const {
  const Tag<std::int16_t> wide;
  const hn::Full64<std::uint8_t> narrow;
  std::array<std::int16_t, 2 * kBytePanelWidth> offsets{};
  const Index width = std::min(kBytePanelWidth, columns() - column);
  for (Index lane = 0; lane < width; ++lane) {
    offsets[2 * lane] = offsets[2 * lane + 1] =
        static_cast<std::int16_t>(zeroPoints_[column + lane]);
  }
  const std::uint8_t* in = packed_ + 2 * (column * pairs_ + begin * kBytePanelWidth);
  std::uint32_t* out = scratch;
  HWY_UNROLL(1)
  for (Index row = 0; row < count; ++row) {
    keepAsPointer(in);
    keepAsPointer(out);
    for (Index i = 0; i < 2 * kBytePanelWidth; i += 8) {
      const auto values = hn::PromoteTo(wide, hn::LoadU(narrow, in + i));
      storeAsPairs(hn::Sub(values, hn::LoadU(wide, offsets.data() + i)), out + i / 2);
    }
    in += 2 * kBytePanelWidth;
    out += kBytePanelWidth;
  }
  return scratch;
}

void rescaleSums(const std::int32_t* sums, const float* scales, const float* bias,
                 const float* addend, Index count, float* out) {
  const Tag<float> tag;
  Index i = 0;
  for (; i + 4 <= count; i += 4) {
    auto values = hn::ConvertTo(tag, hn::LoadU(Tag<std::int32_t>(), sums + i));
    values = hn::Add(hn::Mul(values, hn::LoadU(tag, scales + i)), hn::LoadU(tag, bias + i));
    if (addend) values = hn::Add(values, hn::LoadU(tag, addend + i));
    hn::StoreU(values, tag, out + i);
  }
  HWY_UNROLL(1)
  for (; i < count; ++i) {
    const float value = static_cast<float>(sums[i]) * scales[i] + bias[i];
    out[i] = addend ? value + addend[i] : value;
  }
}

}  // namespace stridewise::kernels
