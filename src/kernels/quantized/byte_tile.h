#pragma once

#include <cstdint>

#include "kernels/matmul/panel_layout.h"

// The inner loops of 8-bit products. Weights are int8 in their panels, whatever they were before.
namespace stridewise::kernels {

/// Flipping this bit turns an int8 into the uint8 that is 128 higher, and back.
inline constexpr uint8_t kByteSignBit = 0x80;

/// How this processor multiplies bytes exactly. The integers that come out are the same.
enum class ByteDot : uint8_t {
  /// As pairs of int16, with uint8 on the left.
  Pairs,
  /// Four at a time, with uint8 on the left, as with x86's VNNI.
  UnsignedQuads,
  /// Four at a time, with int8 on the left, as with Arm's SDOT.
  SignedQuads,
};

ByteDot findByteDot();

/// The bytes that `prepareByteRow` writes.
constexpr Index preparedRowBytes(ByteDot dot, Index depth) {
  return ceilDiv<Index>(depth, 16) * (dot == ByteDot::Pairs ? 32 : 16);
}

/// Writes a row of the left operand, with the bits of `flip` flipped, as a tile reads it. Returns
/// the sum of what it wrote.
int32_t prepareByteRow(ByteDot dot, const uint8_t* bytes, Index depth, uint8_t flip, uint8_t* out);

/// Multiplies prepared rows by one panel into [rows, 16] sums, which wrap. With `Pairs`, the
/// weights of the first four of each eight columns count as 128 more than they are.
void multiplyBytePanel(ByteDot dot, const uint8_t* prepared, Index rows, Index depth,
                       const uint8_t* panel, int32_t* sums);

/// The same for one row and two panels, into [2, 16] sums.
void multiplyByteRowByPanels(ByteDot dot, const uint8_t* prepared, Index depth,
                             const uint8_t* first, const uint8_t* second, int32_t* sums);

}  // namespace stridewise::kernels
