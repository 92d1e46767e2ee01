#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>

#include "kernels/matmul/gemm_tile.h"

// Constant weights are cut into panels of 16 columns. Packing only moves elements and flips bits,
// so it can be done where the weights lie, and an embedding can still be read from the result.
namespace stridewise::kernels {

inline constexpr Index kPackedWidth = kPanelWidth<float>;
/// Four rows of a panel of bytes.
inline constexpr Index kQuadBytes = 4 * kPackedWidth;

/// How the elements of one panel follow each other.
enum class PanelOrder : uint8_t {
  /// Row by row, for elements of any size.
  Rows,
  /// Bytes in fours down each column: [rows / 4, 16, 4].
  Quads,
  /// Bytes in twos down each column, with columns c and c + 4 sharing an int16. The sign bit of
  /// the low byte is flipped. kernels/quantized/byte_tile.cpp says why.
  Pairs,
};

struct PanelLayout {
  PanelOrder order = PanelOrder::Rows;
  /// The bits that are flipped in each byte, unless the order is `Rows`.
  uint8_t flip = 0;
  /// Whether a panel ends with the int32 sum of each column, read as int8 after `flip`.
  bool hasSums = false;

  auto attributes() { return std::tie(order, flip, hasSums); }

  /// The size of a panel, in rows.
  [[nodiscard]] int64_t rowsFor(int64_t depth) const {
    return order == PanelOrder::Rows ? depth : (ceilDiv<int64_t>(depth, 4) + (hasSums ? 1 : 0)) * 4;
  }
};

/// Lays out [depth, 16] bytes in an order other than `Rows`. `rows` goes on with zeros to a
/// multiple of four rows.
void interleavePanel(const PanelLayout& layout, const uint8_t* rows, Index depth, uint8_t* panel);

/// Writes the original bytes of one column of such a panel.
void readPanelColumn(const PanelLayout& layout, const uint8_t* panel, Index depth, Index column,
                     uint8_t* out);

/// Turns a row-major matrix into [panels, rows, 16] in place. There must be room for the zeros that
/// fill the last panel.
void cutIntoPanels(std::byte* matrix, size_t itemSize, Index rows, Index columns);

}  // namespace stridewise::kernels
