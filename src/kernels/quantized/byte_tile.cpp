#include "kernels/quantized/byte_tile.h"

#include <array>

#include "kernels/matmul/packed_lanes.h"
#include "kernels/simd/barriers.h"
#include "kernels/simd/products.h"

namespace stridewise::kernels {
namespace {

/// Neighbours along the depth are paired as int16 values, so that one instruction does eight
/// multiplications. The left operand is widened for that. The right one stays 8 bits wide: each
/// int16 of a panel holds two columns, as `256 × high + low`. Multiplying by it, and by it shifted
/// down to `high`, gives sums from which both columns follow exactly.
HWY_INLINE void addPairProducts(PanelRow<int32_t>& sums, int32_t pair, const uint8_t* panel) {
  const Tag<int32_t> wide;
  const Tag<int16_t> tag;
  const auto left = hn::BitCast(tag, hn::Set(wide, pair));
  for (size_t i = 0; i < 4; ++i) {
    const auto right = hn::LoadU(tag, reinterpret_cast<const int16_t*>(panel) + i / 2 * 8);
    sums[i] = hn::Add(sums[i], hn::WidenMulPairwiseAdd(
                                   wide, left, i % 2 == 0 ? right : hn::ShiftRight<8>(right)));
  }
}

HWY_INLINE void addQuadProducts(PanelRow<int32_t>& sums, int32_t quad, const uint8_t* panel) {
  const auto left = hn::BitCast(Tag<uint8_t>(), hn::Set(Tag<int32_t>(), quad));
  const PanelRow<int8_t> right = loadPanelRow<int8_t>(panel);
  for (size_t i = 0; i < 4; ++i) sums[i] = addByteDots(right[i], left, sums[i]);
}

/// Advances `out`.
template <bool kInPairs, size_t kCount>
HWY_INLINE void storeByteSums(PanelRow<int32_t> (&sums)[kCount], int32_t*& out) {
  keepAsPointer(out);
  for (PanelRow<int32_t>& row : sums) {
    if (kInPairs) {
      for (size_t i = 0; i < 4; i += 2) row[i] = hn::Sub(row[i], hn::ShiftLeft<8>(row[i + 1]));
    }
    storePanelRow(row, out);
    out += kPackedWidth;
  }
}

/// Multiplies rows `kRows` at a time, with their sums in registers. A step takes 32 bits of each.
template <int kRows, bool kInPairs>
HWY_NOINLINE void multiplyByteTiles(const int32_t* prepared, Index stride, Index rows, Index steps,
                                    const uint8_t* panel, int32_t* out) {
  STRIDEWISE_PLAIN_LOOP
  for (; rows >= kRows; rows -= kRows, prepared += kRows * stride) {
    const int32_t* left[kRows];
    PanelRow<int32_t> sums[kRows];
    for (int row = 0; row < kRows; ++row) {
      left[row] = prepared + row * stride;
      sums[row] = zeroPanelRow<int32_t>();
    }
    const uint8_t* right = panel;
    const int32_t* const end = left[0] + steps;
    STRIDEWISE_PLAIN_LOOP
    do {
      keepAsPointer(right);
      for (int row = 0; row < kRows; ++row) {
        (kInPairs ? addPairProducts : addQuadProducts)(sums[row], *left[row]++, right);
      }
      right += kInPairs ? kQuadBytes / 2 : kQuadBytes;
    } while (left[0] != end);
    storeByteSums<kInPairs>(sums, out);
  }
}

template <bool kInPairs>
HWY_NOINLINE void multiplyByteRow(const int32_t* left, Index steps, const uint8_t* first,
                                  const uint8_t* second, int32_t* out) {
  std::array panels{first, second};
  PanelRow<int32_t> sums[]{zeroPanelRow<int32_t>(), zeroPanelRow<int32_t>()};
  const int32_t* const end = left + steps;
  STRIDEWISE_PLAIN_LOOP
  do {
    for (size_t i = 0; i < 2; ++i) {
      keepAsPointer(panels[i]);
      (kInPairs ? addPairProducts : addQuadProducts)(sums[i], *left, panels[i]);
      panels[i] += kInPairs ? kQuadBytes / 2 : kQuadBytes;
    }
  } while (++left != end);
  storeByteSums<kInPairs>(sums, out);
}

}  // namespace

HWY_NOINLINE int32_t prepareByteRow(ByteDot dot, const uint8_t* bytes, Index depth, uint8_t flip,
                                    uint8_t* out) {
  const Tag<uint8_t> tag;
  const Tag<uint16_t> pairs;
  const uint8_t raise = dot == ByteDot::SignedQuads ? kByteSignBit : 0;
  std::array<uint8_t, 16> tail;
  auto sums = hn::Zero(Tag<uint32_t>());
  Index done = 0;
  STRIDEWISE_PLAIN_LOOP
  for (; done < depth; done += 16, bytes += 16) {
    if (depth - done < 16) {
      tail.fill(flip);
      copyValues(tail.data(), bytes, depth - done);
      bytes = tail.data();
    }
    const auto values = hn::Xor(hn::LoadU(tag, bytes), hn::Set(tag, flip));
    sums = hn::Add(sums, hn::SumsOf2(hn::SumsOf2(hn::Xor(values, hn::Set(tag, raise)))));
    if (dot == ByteDot::Pairs) {
      auto* const widened = reinterpret_cast<uint16_t*>(out) + done;
      hn::StoreU(hn::PromoteLowerTo(pairs, values), pairs, widened);
      hn::StoreU(hn::PromoteUpperTo(pairs, values), pairs, widened + 8);
    } else {
      hn::StoreU(values, tag, out + done);
    }
  }
  return static_cast<int32_t>(hn::ReduceSum(Tag<uint32_t>(), sums) -
                              raise * static_cast<uint32_t>(done));
}

void multiplyBytePanel(ByteDot dot, const uint8_t* prepared, Index rows, Index depth,
                       const uint8_t* panel, int32_t* sums) {
  const bool inPairs = dot == ByteDot::Pairs;
  const auto* left = reinterpret_cast<const int32_t*>(prepared);
  const Index stride = preparedRowBytes(dot, depth) / 4;
  const Index steps = ceilDiv<Index>(depth, inPairs ? 2 : 4);
  const Index even = rows - rows % 2;
  if (even > 0) {
    (inPairs ? multiplyByteTiles<2, true> : multiplyByteTiles<2, false>)(left, stride, even, steps,
                                                                         panel, sums);
  }
  if (even < rows) {
    (inPairs ? multiplyByteTiles<1, true>
             : multiplyByteTiles<1, false>)(left + even * stride, stride, 1, steps, panel,
                                            sums + even * kPackedWidth);
  }
}

void multiplyByteRowByPanels(ByteDot dot, const uint8_t* prepared, Index depth,
                             const uint8_t* first, const uint8_t* second, int32_t* sums) {
  const bool inPairs = dot == ByteDot::Pairs;
  (inPairs ? multiplyByteRow<true>
           : multiplyByteRow<false>)(reinterpret_cast<const int32_t*>(prepared),
                                     ceilDiv<Index>(depth, inPairs ? 2 : 4), first, second, sums);
}

}  // namespace stridewise::kernels
