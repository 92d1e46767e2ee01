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

/// Divides each value by the place of its field in half a lane, so that a mask alone extracts the
/// code.
HWY_NOINLINE Piece scaleForFields(const float* values, Index length, int bits, float* out) {
  float sum = 0;
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < length; ++i) {
    out[i] = values[i] * std::bit_cast<float>((127 - static_cast<uint32_t>(i * bits % 16)) << 23U);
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

/// Where the rows that a loop multiplies start, and how far apart they lie.
struct PieceRows {
  const std::byte* values;
  const Piece* pieces;
  Index piecesInRow;
  Index pieceLength;
  /// 16 for each row.
  float* sums;
};

template <int kBits>
HWY_NOINLINE void addFloatProduct(const PieceRows& left, Index blockSize,
                                  const CodeBlocks& blocks) {
  constexpr Index kPerLane = 32 / kBits;
  constexpr int kPerHalf = kPerLane / 2;
  std::array<Int32s, kPerHalf> masks;
  for (int i = 0; i < kPerHalf; ++i) {
    masks[i] = keepInRegister(hn::Set(Tag<int32_t>(), ((1 << kBits) - 1) << i * kBits));
  }
  const auto* values = reinterpret_cast<const float*>(left.values);
  const Piece* piece = left.pieces;
  const uint8_t* codes = blocks.codes + blocks.begin / kPerLane * kQuadBytes;
  for (Index row = blocks.begin; row < blocks.end; ++piece) {
    const Index block = (row - blocks.begin) / blockSize;
    PanelRow<float> products = zeroPanelRow<float>();
    STRIDEWISE_PLAIN_LOOP
    for (const Index end = std::min(blocks.end, row + left.pieceLength); row < end;
         row += kPerLane) {
      keepAsPointer(codes);
      PanelRow<int32_t> lanes = loadPanelRow<int32_t>(codes);
      codes += kQuadBytes;
      STRIDEWISE_PLAIN_LOOP
      for (const float* const next = values + kPerLane; values != next; values += kPerHalf) {
        keepAsPointer(values);
        for (int j = 0; j < kPerHalf; ++j) {
          for (size_t i = 0; i < 4; ++i) {
            products[i] =
                mulAdd(asFloats(hn::And(lanes[i], masks[j])), splat(values[j]), products[i]);
          }
        }
        for (Int32s& lane : lanes) lane = hn::ShiftRight<16>(lane);
      }
    }
    addPiece(products, piece->sum, blocks.scales + block * kPackedWidth,
             blocks.zeroPoints + block * blocks.zeroPointStep, left.sums);
  }
}

/// Adds the products of four lanes of codes with the values that start at `left`. `mask` takes the
/// lowest field, or the low nibble of each byte.
template <CodeDot kDot, bool kInQuads>
HWY_INLINE Int32s addLaneProducts(Int32s sums, Vec<uint16_t> lanes, Vec<uint16_t> mask,
                                  const int32_t* left) {
  const Tag<int32_t> wide;
  const auto dot = [&](Vec<uint16_t> codes, int i) {
    return hn::WidenMulPairwiseAdd(wide, hn::BitCast(Tag<int16_t>(), codes),
                                   hn::BitCast(Tag<int16_t>(), hn::Set(wide, left[i])));
  };
  if constexpr (kDot == CodeDot::NibblesByBytes) {
    const auto values = [&](int i) { return hn::BitCast(Tag<int8_t>(), hn::Set(wide, left[i])); };
    const auto low = hn::BitCast(Tag<uint8_t>(), hn::And(lanes, mask));
    const auto high = hn::BitCast(Tag<uint8_t>(), hn::And(hn::ShiftRight<4>(lanes), mask));
    if constexpr (kInQuads) return addByteDots(values(1), high, addByteDots(values(0), low, sums));
    const auto pairs = hn::Add(dotBytePairs(values(0), low), dotBytePairs(values(1), high));
    return hn::Add(sums, hn::SumsOf2(pairs));
  } else if constexpr (kDot == CodeDot::NibblesByPairs) {
    const Int32s low = hn::Add(dot(hn::And(lanes, mask), 0), dot(hn::ShiftRight<4>(lanes), 1));
    const Int32s high =
        hn::Add(dot(hn::ShiftRight<8>(lanes), 2), dot(hn::ShiftRight<12>(lanes), 3));
    return hn::Add(sums, keepAsTree(hn::Add(low, high)));
  } else {
    return hn::Add(
        sums, keepAsTree(hn::Add(dot(hn::And(lanes, mask), 0), dot(hn::ShiftRight<8>(lanes), 1))));
  }
}

template <CodeDot kDot, int kRows, bool kInQuads = false>
HWY_NOINLINE void addRoundedProduct(const PieceRows& rows, Index blockSize,
                                    const CodeBlocks& blocks) {
  constexpr Index kPerLane = kDot == CodeDot::BytesByPairs ? 4 : 8;
  const auto mask =
      keepInRegister(hn::Set(Tag<uint16_t>(), kDot == CodeDot::NibblesByBytes   ? 0x0F0F
                                              : kDot == CodeDot::NibblesByPairs ? 0xF
                                                                                : 0xFF));
  const uint8_t* codes = blocks.codes + blocks.begin / kPerLane * kQuadBytes;
  const uint8_t* const last = blocks.codes + blocks.end / kPerLane * kQuadBytes;
  const Index blockBytes = blockSize / kPerLane * kQuadBytes;
  const Index zeroPointStep = blocks.zeroPointStep;
  const Index piecesInRow = rows.piecesInRow;
  const float* scales = blocks.scales;
  const float* zeroPoints = blocks.zeroPoints;
  const Piece* piece = rows.pieces;
  float* const sums = rows.sums;
  const int32_t* left[kRows];
  for (int row = 0; row < kRows; ++row) {
    left[row] = reinterpret_cast<const int32_t*>(rows.values + row * piecesInRow * blockSize);
  }
  STRIDEWISE_PLAIN_LOOP
  do {
    PanelRow<int32_t> dots[kRows];
    for (auto& row : dots) row = zeroPanelRow<int32_t>();
    const uint8_t* const end = codes + std::min<Index>(blockBytes, last - codes);
    STRIDEWISE_PLAIN_LOOP
    do {
      keepAsPointer(codes);
      for (const int32_t*& values : left) keepAsPointer(values);
      for (size_t i = 0; i < 4; ++i) {
        const auto lanes =
            hn::LoadU(Tag<uint16_t>(), reinterpret_cast<const uint16_t*>(codes) + 8 * i);
        for (int row = 0; row < kRows; ++row) {
          dots[row][i] = addLaneProducts<kDot, kInQuads>(dots[row][i], lanes, mask, left[row]);
        }
      }
      for (const int32_t*& values : left) values += kDot == CodeDot::NibblesByPairs ? 4 : 2;
      codes += kQuadBytes;
    } while (codes != end);
    keepAsPointer(scales);
    keepAsPointer(zeroPoints);
    for (int row = 0; row < kRows; ++row) {
      const Piece& own = piece[row * piecesInRow];
      PanelRow<float> products;
      for (size_t i = 0; i < 4; ++i)
        products[i] = hn::Mul(asFloats(dots[row][i]), splat(own.scale));
      addPiece(products, own.sum, scales, zeroPoints, sums + row * kPackedWidth);
    }
    ++piece;
    scales += kPackedWidth;
    zeroPoints += zeroPointStep;
  } while (codes != last);
}

}  // namespace

bool CodeRows::rounds(const WeightCoding& coding) {
  return coding.roundsLeft && coding.blockSize % 8 == 0 && coding.blockSize <= kLongestRoundedPiece;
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

void CodeRows::addProducts(Index row, Index count, const CodeBlocks& blocks, float* sums) const {
  const bool hasNibbles = coding_.bits == 4;
  const bool inQuads = byteDot != ByteDot::Pairs;
  const auto addOneByBytes = inQuads ? addRoundedProduct<CodeDot::NibblesByBytes, 1, true>
                                     : addRoundedProduct<CodeDot::NibblesByBytes, 1>;
  const auto addTwo = inQuads ? addRoundedProduct<CodeDot::NibblesByBytes, 2, true>
                              : addRoundedProduct<CodeDot::NibblesByBytes, 2>;
  const auto addOne = valueBytes_ == 4   ? (hasNibbles ? addFloatProduct<4> : addFloatProduct<8>)
                      : valueBytes_ == 1 ? addOneByBytes
                      : hasNibbles       ? addRoundedProduct<CodeDot::NibblesByPairs, 1>
                                         : addRoundedProduct<CodeDot::BytesByPairs, 1>;
  const Index skipped = blocks.begin / pieceLength_;
  STRIDEWISE_PLAIN_LOOP
  for (Index done = 0; done < count;) {
    const Index first = (row + done) * piecesInRow_ + skipped;
    const PieceRows rows{advanceBytes(values_.data(), first * pieceLength_, valueBytes_),
                         &pieces_[first], piecesInRow_, pieceLength_, sums + done * kPackedWidth};
    // Only the byte dot product leaves registers for a second row.
    const bool takesTwo = valueBytes_ == 1 && count - done >= 2;
    (takesTwo ? addTwo : addOne)(rows, coding_.blockSize, blocks);
    done += takesTwo ? 2 : 1;
  }
}

}  // namespace stridewise::kernels
