#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// Rotary position embedding: turns pairs among the first elements of each row of x, which is
/// [batch, heads, positions, depth]. The cosines and sines have one column for each pair. They
/// broadcast to the rows of x, or else are tables, of which the positions pick rows.
struct RotaryEmbedding {
  static constexpr std::string_view kName = "RotaryEmbedding";
  /// The positions are optional: [batch or 1, positions], or with a lower rank, the first of each
  /// batch or of all, from which the others count on.
  enum Input : uint8_t { kX, kCosines, kSines, kPositions };

  /// A pair is neighbours, and not one element of each half.
  bool interleaved = false;
  /// The elements to turn, from the first columns of the angles. 0 for all of a row; none for two
  /// for each column.
  std::optional<int64_t> width = 0;
  /// It is `x * cos + concat(-second half, first half) * sin`, where all three broadcast but for
  /// their last axes, which are known to be equal and even.
  bool hasAnglePerElement = false;

  auto attributes() { return std::tie(interleaved, width, hasAnglePerElement); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
