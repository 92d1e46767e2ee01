#pragma once

#include <cstdint>

#include "kernels/matmul/panel_layout.h"
#include "kernels/simd/products.h"

// The inner loops of 8-bit products. Weights are int8 in their panels, whatever they were before.
namespace stridewise::kernels {

/// Flipping this bit turns an int8 into the uint8 that is 128 higher, and back.
inline constexpr uint8_t kByteSignBit = 0x80;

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
