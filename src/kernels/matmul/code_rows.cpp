#include "kernels/matmul/code_rows.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "kernels/copy/convert_lanes.h"
#include "kernels/matmul/packed_lanes.h"
#include "kernels/simd/barriers.h"
#include "kernels/simd/products.h"
#include "parallel/parallel.h"
#include "tensor/tensor.h"

namespace stridewise::kernels {
namespace {

using Piece = CodeRows::Piece;

/// Codes are far from centred on zero, so a float sum over many would lose the signal in rounding.
constexpr Index kLongestFloatPiece = 32;
constexpr Index kLongestRoundedPiece = 1024;

/// How rounded values meet codes.
enum class CodeDot : uint8_t {
  /// int8 values, by the byte dot product.
  NibblesByBytes,
  /// int16 values. A lane of four nibbles is `n0 + 16 t1`, where `t1 = n1 + 16 t2` and so on, so
  /// shifts alone take it apart if each value is given less 16 times the one before.
  NibblesByPairs,
  /// int16 values.
  BytesByPairs,
};

CodeDot codeDotFor(const WeightCoding& coding) {
  if (coding.bits == 8) return CodeDot::BytesByPairs;
  return hasFastByteDots ? CodeDot::NibblesByBytes : CodeDot::NibblesByPairs;
}

/// Divides each value by the place of its field in a lane, so that a mask alone extracts the code.
/// The top field is shifted down instead, as it would be read as negative.
HWY_NOINLINE Piece scaleForFields(const float* values, Index length, int bits, float* out) {
  float sum = 0;
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < length; ++i) {
    const auto shift = static_cast<uint32_t>(i * bits % 32);
    const uint32_t exponent = shift + static_cast<uint32_t>(bits) == 32 ? 127 : 127 - shift;
    out[i] = values[i] * std::bit_cast<float>(exponent << 23U);
    sum += values[i];
  }
  return {1, sum};
}

/// Rounds a multiple of eight values to int8, and stores each eight in the order that `dot` reads.
HWY_NOINLINE Piece roundForCodes(const float* values, Index length, CodeDot dot, std::byte* out) {
  static constexpr std::array<std::array<uint8_t, 16>, 3> kOrders{{
      {0, 4, 8, 12, 2, 6, 10, 14},
      {0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15},
      {0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15},
  }};
  const Tag<float> tag;
  const Tag<int16_t> pairs;
  const Tag<uint8_t> bytes;
  // As integers, magnitudes keep their order and NaN is the largest, so it reaches the result.
  Int32s largest = hn::Zero(Tag<int32_t>());
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < length; i += 4) {
    largest = hn::Max(largest, hn::BitCast(Tag<int32_t>(), hn::Abs(hn::LoadU(tag, values + i))));
  }
  const float scale = std::bit_cast<float>(hn::ReduceMax(Tag<int32_t>(), largest)) / 127;
  const Floats inverse = splat(scale >= 0x1p-126F ? 1 / scale : 0);
  const auto order = hn::LoadU(bytes, kOrders[static_cast<size_t>(dot)].data());
  const auto carried = hn::Dup128VecFromValues(pairs, 0, 0, 0, 0, 16, 16, 16, 16);
  Int32s sum = hn::Zero(Tag<int32_t>());
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < length; i += 8) {
    const Int32s low = roundedSmall(hn::Mul(hn::LoadU(tag, values + i), inverse));
    const Int32s high = roundedSmall(hn::Mul(hn::LoadU(tag, values + i + 4), inverse));
    sum = hn::Add(sum, hn::Add(low, high));
    auto eight = hn::BitCast(
        pairs,
        hn::TableLookupBytes(hn::BitCast(bytes, hn::OrderedDemote2To(pairs, low, high)), order));
    if (dot == CodeDot::NibblesByPairs) {
      eight = hn::Sub(eight, hn::Mul(hn::ShiftLeftLanes<2>(pairs, eight), carried));
    }
    if (dot == CodeDot::NibblesByBytes) {
      hn::StoreU(hn::LowerHalf(eight), hn::Full64<int16_t>(), reinterpret_cast<int16_t*>(out + i));
    } else {
      hn::StoreU(eight, pairs, reinterpret_cast<int16_t*>(out) + i);
    }
  }
  return {scale, scale * static_cast<float>(hn::ReduceSum(Tag<int32_t>(), sum))};
}

/// sums += (products - zeroPoints × the piece's sum) × scales
HWY_INLINE void addPiece(const PanelRow<float>& products, float sum, const float* scales,
                         const float* zeroPoints, float* sums) {
  const Tag<float> tag;
  const Floats negated = splat(-sum);
  for (size_t i = 0; i < 4; ++i) {
    const Floats centred = mulAdd(hn::LoadU(tag, zeroPoints + 4 * i), negated, products[i]);
    hn::StoreU(mulAdd(centred, hn::LoadU(tag, scales + 4 * i), hn::LoadU(tag, sums + 4 * i)), tag,
               sums + 4 * i);
  }
}

HWY_INLINE void addFields(PanelRow<float>& products, const PanelRow<int32_t>& fields, float value) {
  for (size_t i = 0; i < 4; ++i) {
    products[i] = mulAdd(hn::ConvertTo(Tag<float>(), fields[i]), splat(value), products[i]);
  }
}

HWY_NOINLINE void addFloatProduct(const WeightCoding& coding, Index pieceLength,
                                  const float* values, const Piece* piece, const CodeBlocks& blocks,
                                  float* sums) {
  const Tag<int32_t> tag;
  const int bits = coding.bits;
  const Index perLane = coding.codesPerLane();
  const uint8_t* codes = blocks.codes + blocks.begin / perLane * kQuadBytes;
  for (Index row = blocks.begin; row < blocks.end; ++piece) {
    const Index block = (row - blocks.begin) / coding.blockSize;
    PanelRow<float> products = zeroPanelRow<float>();
    STRIDEWISE_PLAIN_LOOP
    for (const Index end = std::min(blocks.end, row + pieceLength); row < end; row += perLane) {
      keepAsPointer(codes);
      PanelRow<int32_t> lanes = loadPanelRow<int32_t>(codes);
      codes += kQuadBytes;
      Int32s mask = hn::Set(tag, (1 << bits) - 1);
      STRIDEWISE_PLAIN_LOOP
      for (const float* const top = values + perLane - 1; values != top; ++values) {
        addFields(products,
                  {hn::And(lanes[0], mask), hn::And(lanes[1], mask), hn::And(lanes[2], mask),
                   hn::And(lanes[3], mask)},
                  *values);
        mask = hn::ShiftLeftSame(mask, bits);
      }
      for (Int32s& lane : lanes) {
        lane = hn::BitCast(tag, hn::ShiftRightSame(hn::BitCast(Tag<uint32_t>(), lane), 32 - bits));
      }
      addFields(products, lanes, *values++);
    }
    addPiece(products, piece->sum, blocks.scales + block * kPackedWidth,
             blocks.zeroPoints + block * blocks.zeroPointStep, sums);
  }
}

/// Adds the products of four lanes of codes with the values that start at `left`.
template <CodeDot kDot>
HWY_INLINE Int32s addLaneProducts(Int32s sums, Vec<uint16_t> lanes, const int32_t* left) {
  const Tag<int32_t> wide;
  const Tag<uint16_t> tag;
  const auto dot = [&](Vec<uint16_t> codes, int i) {
    return hn::WidenMulPairwiseAdd(wide, hn::BitCast(Tag<int16_t>(), codes),
                                   hn::BitCast(Tag<int16_t>(), hn::Set(wide, left[i])));
  };
  if constexpr (kDot == CodeDot::NibblesByBytes) {
    for (int i = 0; i < 2; ++i) {
      const auto codes = hn::And(i == 0 ? lanes : hn::ShiftRight<4>(lanes), hn::Set(tag, 0x0F0F));
      sums = addByteDots(hn::BitCast(Tag<int8_t>(), hn::Set(wide, left[i])),
                         hn::BitCast(Tag<uint8_t>(), codes), sums);
    }
    return sums;
  } else if constexpr (kDot == CodeDot::NibblesByPairs) {
    const Int32s low =
        hn::Add(dot(hn::And(lanes, hn::Set(tag, 0xF)), 0), dot(hn::ShiftRight<4>(lanes), 1));
    const Int32s high =
        hn::Add(dot(hn::ShiftRight<8>(lanes), 2), dot(hn::ShiftRight<12>(lanes), 3));
    return hn::Add(sums, keepAsTree(hn::Add(low, high)));
  } else {
    return hn::Add(sums, keepAsTree(hn::Add(dot(hn::And(lanes, hn::Set(tag, 0xFF)), 0),
                                            dot(hn::ShiftRight<8>(lanes), 1))));
  }
}

template <CodeDot kDot>
HWY_NOINLINE void addRoundedProduct(Index blockSize, const int32_t* left, const Piece* piece,
                                    const CodeBlocks& blocks, float* sums) {
  constexpr Index kPerLane = kDot == CodeDot::BytesByPairs ? 4 : 8;
  const uint8_t* codes = blocks.codes + blocks.begin / kPerLane * kQuadBytes;
  const uint8_t* const last = blocks.codes + blocks.end / kPerLane * kQuadBytes;
  const Index blockBytes = blockSize / kPerLane * kQuadBytes;
  const Index zeroPointStep = blocks.zeroPointStep;
  const float* scales = blocks.scales;
  const float* zeroPoints = blocks.zeroPoints;
  STRIDEWISE_PLAIN_LOOP
  do {
    PanelRow<int32_t> dots = zeroPanelRow<int32_t>();
    const uint8_t* const end = codes + std::min<Index>(blockBytes, last - codes);
    STRIDEWISE_PLAIN_LOOP
    do {
      keepAsPointer(codes);
      keepAsPointer(left);
      const PanelRow<uint16_t> lanes = loadPanelRow<uint16_t>(codes);
      for (size_t i = 0; i < 4; ++i) dots[i] = addLaneProducts<kDot>(dots[i], lanes[i], left);
      left += kDot == CodeDot::NibblesByPairs ? 4 : 2;
      codes += kQuadBytes;
    } while (codes != end);
    keepAsPointer(scales);
    keepAsPointer(zeroPoints);
    PanelRow<float> products;
    for (size_t i = 0; i < 4; ++i) products[i] = hn::Mul(asFloats(dots[i]), splat(piece->scale));
    addPiece(products, piece->sum, scales, zeroPoints, sums);
    ++piece;
    scales += kPackedWidth;
    zeroPoints += zeroPointStep;
  } while (codes != last);
}

}  // namespace

bool CodeRows::rounds(const WeightCoding& coding) {
  return coding.roundsLeft && coding.bits >= 4 && coding.blockSize % 8 == 0 &&
         coding.blockSize <= kLongestRoundedPiece;
}

CodeRows::CodeRows(const Matrix<float>& left, const WeightCoding& coding)
    : coding_(coding),
      pieceLength_(rounds(coding) ? coding.blockSize
                                  : std::gcd(coding.blockSize, kLongestFloatPiece)),
      piecesInRow_(ceilDiv(left.columns, pieceLength_)),
      valueBytes_(!rounds(coding)                                 ? 4
                  : codeDotFor(coding) == CodeDot::NibblesByBytes ? 1
                                                                  : 2),
      values_(int64_t{left.rows} * piecesInRow_ * pieceLength_ * static_cast<int>(valueBytes_)),
      pieces_(int64_t{left.rows} * piecesInRow_) {
  parallelFor(left.rows, 8 * int64_t{left.columns}, [&](Index row, Index end, int /*thread*/) {
    std::array<float, kLongestRoundedPiece> padded;
    STRIDEWISE_PLAIN_LOOP
    for (Index i = row * piecesInRow_; i < end * piecesInRow_; ++i) {
      const Index begin = i % piecesInRow_ * pieceLength_;
      const float* values = left.at(i / piecesInRow_, begin);
      if (left.columns - begin < pieceLength_) {
        std::fill_n(padded.data(), pieceLength_, 0.0F);
        copyValues(padded.data(), values, left.columns - begin);
        values = padded.data();
      }
      std::byte* out = advanceBytes(values_.data(), i * pieceLength_, valueBytes_);
      pieces_[i] = valueBytes_ == 4 ? scaleForFields(values, pieceLength_, coding.bits,
                                                     reinterpret_cast<float*>(out))
                                    : roundForCodes(values, pieceLength_, codeDotFor(coding), out);
    }
  });
}

void CodeRows::addProduct(Index row, const CodeBlocks& blocks, float* sums) const {
  const Index first = row * piecesInRow_ + blocks.begin / pieceLength_;
  const std::byte* values = advanceBytes(values_.data(), first * pieceLength_, valueBytes_);
  if (valueBytes_ == 4) {
    addFloatProduct(coding_, pieceLength_, reinterpret_cast<const float*>(values), &pieces_[first],
                    blocks, sums);
    return;
  }
  const auto add = valueBytes_ == 1    ? addRoundedProduct<CodeDot::NibblesByBytes>
                   : coding_.bits == 4 ? addRoundedProduct<CodeDot::NibblesByPairs>
                                       : addRoundedProduct<CodeDot::BytesByPairs>;
  add(pieceLength_, reinterpret_cast<const int32_t*>(values), &pieces_[first], blocks, sums);
}

}  // namespace stridewise::kernels
