#include "kernels/quantized/gemm_bytes.h"

#include <algorithm>
#include <array>

#include "kernels/simd/barriers.h"

namespace stridewise::kernels {
namespace {

/// Flipping this bit turns an int8 into the uint8 that is 128 higher, and back.
constexpr std::uint8_t kByteSignBit = 0x80;
/// The size of two rows of a panel.
constexpr Index kBytesPerPair = 2 * kBytePanelWidth;
/// This much of the left operand stays in the second-level cache while panels stream past it.
constexpr Index kWidenedBlockBytes = Index{192} * 1024;

using Int32s = Vec<std::int32_t>;
using Int16s = Vec<std::int16_t>;

HWY_INLINE Int32s addPairProducts(Int32s sums, Int16s a, Int16s b) {
  return hn::Add(sums, hn::WidenMulPairwiseAdd(Tag<std::int32_t>(), a, b));
}

HWY_NOINLINE void widenByteRow(const std::uint8_t* bytes, Index count, std::uint8_t flip,
                               std::int32_t zeroPoint, std::int32_t* pairs) {
  const Tag<std::int16_t> wide;
  const Tag<std::int32_t> paired;
  const hn::Full64<std::uint8_t> narrow;
  const std::int32_t offset = zeroPoint + flip;
  Int32s sums = hn::Zero(paired);
  Index k = 0;
  HWY_UNROLL(1)
  for (; k + 8 <= count; k += 8) {
    const Int16s raised =
        hn::Xor(hn::PromoteTo(wide, hn::LoadU(narrow, bytes + k)), hn::Set(wide, flip));
    const Int16s values = hn::Sub(raised, hn::Set(wide, static_cast<std::int16_t>(offset)));
    sums = addPairProducts(sums, values, hn::Set(wide, 1));
    hn::StoreU(hn::BitCast(paired, values), paired, pairs + k / 2);
  }
  auto sum = static_cast<std::uint32_t>(hn::ReduceSum(paired, sums));
  const auto next = [&](Index i) -> std::uint32_t {
    const auto value = static_cast<std::uint32_t>(i < count ? (bytes[i] ^ flip) - offset : 0);
    sum += value;
    return value & 0xFFFFU;
  };
  HWY_UNROLL(1)
  for (; k < count; k += 2) pairs[k / 2] = static_cast<std::int32_t>(next(k) | next(k + 1) << 16U);
  pairs[pairCount(count)] = static_cast<std::int32_t>(sum);
}

/// Of each eight columns, the last four are the high bytes, which are signed.
constexpr bool isHighColumn(Index column) { return column % 8 >= 4; }

HWY_NOINLINE void packBytePanel(const ByteMatrix& right, Index column, std::uint8_t* panel) {
  const Tag<std::uint8_t> tag;
  const Tag<std::uint16_t> both;
  const Matrix<std::uint8_t> matrix = right.bytes;
  const Index width = std::min(kBytePanelWidth, matrix.columns - column);
  const bool isWhole = width == kBytePanelWidth && matrix.columnStride == 1;
  const auto order =
      hn::Dup128VecFromValues(tag, 0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15);
  const auto flips = hn::Set(both, right.isSigned ? kByteSignBit : kByteSignBit << 8U);
  const auto load = [&](Index row) {
    if (row == matrix.rows) return hn::Zero(both);
    const std::uint8_t* bytes = matrix.at(row, column);
    std::array<std::uint8_t, kBytePanelWidth> gathered{};
    if (!isWhole) {
      HWY_UNROLL(1)
      for (Index i = 0; i < width; ++i) gathered[i] = bytes[i * matrix.columnStride];
      bytes = gathered.data();
    }
    return hn::Xor(hn::BitCast(both, hn::TableLookupBytes(hn::LoadU(tag, bytes), order)), flips);
  };
  HWY_UNROLL(1)
  for (Index row = 0; row < matrix.rows; row += 2, panel += kBytesPerPair) {
    const auto first = load(row);
    const auto second = load(row + 1);
    hn::StoreU(hn::BitCast(tag, hn::InterleaveLower(both, first, second)), tag, panel);
    hn::StoreU(hn::BitCast(tag, hn::InterleaveUpper(both, first, second)), tag, panel + 16);
  }
}

/// One panel, and where its columns of the result start.
struct BytePanelProduct {
  const std::uint8_t* panel;
  Index pairs;
  Index width;
  std::array<std::int32_t, kBytePanelWidth> zeroPoints;
  std::int32_t* out;
  Index outStride;
};

/// The sums of one row with eight columns.
struct ByteSums {
  Int32s mixed = hn::Zero(Tag<std::int32_t>());
  Int32s high = hn::Zero(Tag<std::int32_t>());

  HWY_INLINE void add(Int16s left, const std::uint8_t* panel) {
    const Int16s right = hn::BitCast(Tag<std::int16_t>(), hn::LoadU(Tag<std::uint8_t>(), panel));
    mixed = addPairProducts(mixed, left, right);
    high = addPairProducts(high, left, hn::ShiftRight<8>(right));
  }

  HWY_INLINE void store(Int32s rowSum, const std::int32_t* zeroPoints, std::int32_t* out) const {
    const Tag<std::int32_t> tag;
    const Int32s low = hn::Sub(mixed, hn::ShiftLeft<8>(high));
    hn::StoreU(hn::NegMulAdd(rowSum, hn::LoadU(tag, zeroPoints), low), tag, out);
    hn::StoreU(hn::NegMulAdd(rowSum, hn::LoadU(tag, zeroPoints + 4), high), tag, out + 4);
  }
};

/// Multiplies `kRows` rows from `first` on, with their sums in registers.
template <int kRows>
HWY_NOINLINE void multiplyByteTile(const std::int32_t* widened, Index first,
                                   const BytePanelProduct& product) {
  const Tag<std::int32_t> tag;
  const std::int32_t* left[kRows];
  for (int row = 0; row < kRows; ++row) left[row] = widened + (first + row) * (product.pairs + 1);
  ByteSums sums[kRows][2];
  const std::uint8_t* panel = product.panel;
  HWY_UNROLL(1)
  for (const std::int32_t* const end = left[0] + product.pairs; left[0] != end;) {
    keepAsPointer(panel);
    for (int row = 0; row < kRows; ++row) {
      const Int16s pair = hn::BitCast(Tag<std::int16_t>(), hn::Set(tag, *left[row]++));
      sums[row][0].add(pair, panel);
      sums[row][1].add(pair, panel + 16);
    }
    panel += kBytesPerPair;
  }
  HWY_UNROLL(2)
  for (int row = 0; row < kRows; ++row) {
    std::int32_t* const out = product.out + (first + row) * product.outStride;
    std::array<std::int32_t, kBytePanelWidth> edge;
    std::int32_t* const target = product.width == kBytePanelWidth ? out : edge.data();
    const Int32s rowSum = hn::Set(tag, *left[row]);
    sums[row][0].store(rowSum, product.zeroPoints.data(), target);
    sums[row][1].store(rowSum, product.zeroPoints.data() + 8, target + 8);
    if (target != out) copyValues(out, target, product.width);
  }
}

}  // namespace

void widenRows(const ByteMatrix& left, const std::int32_t* zeroPoints, std::int32_t* widened) {
  const Matrix<std::uint8_t>& matrix = left.bytes;
  for (Index row = 0; row < matrix.rows; ++row) {
    widenByteRow(matrix.at(row, 0), matrix.columns, left.isSigned ? kByteSignBit : 0,
                 zeroPoints[row], widened + row * (pairCount(matrix.columns) + 1));
  }
}

void packBytePanels(const ByteMatrix& right, std::uint8_t* panels, std::int32_t* zeroPoints) {
  for (Index column = 0; column < right.bytes.columns; column += kBytePanelWidth) {
    packBytePanel(right, column, panels + 2 * column * pairCount(right.bytes.rows));
  }
  HWY_UNROLL(1)
  for (Index column = 0; column < right.bytes.columns; ++column) {
    zeroPoints[column] += (right.isSigned ? 128 : 0) - (isHighColumn(column) ? 128 : 0);
  }
}

void multiplyBytes(const std::int32_t* widened, Index rows, const BytePanels& right,
                   std::int32_t* sums) {
  const Index pairs = pairCount(right.depth);
  const Index blockRows =
      2 * std::max<Index>(8, kWidenedBlockBytes / 8 / std::max<Index>(pairs, 1));
  for (Index first = 0, end = 0; first < rows; first = end) {
    end = first + std::min(blockRows, rows - first);
    for (Index column = 0; column < right.columns; column += kBytePanelWidth) {
      const Index width = std::min(kBytePanelWidth, right.columns - column);
      BytePanelProduct product{
          right.panels + 2 * column * pairs, pairs, width, {}, sums + column, right.columns};
      copyValues(product.zeroPoints.data(), right.zeroPoints + column, width);
      Index row = first;
      for (; row + 2 <= end; row += 2) multiplyByteTile<2>(widened, row, product);
      if (row < end) multiplyByteTile<1>(widened, row, product);
    }
  }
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
