#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// A cache with an update written into it along `axis`, at a position for each of the batch, which
/// is axis 0.
struct TensorScatter {
  static constexpr std::string_view kName = "TensorScatter";
  /// The positions are 0 unless given. Given a length, the result is at least that long, and zeros
  /// follow each update.
  enum Input : uint8_t { kCache, kUpdate, kPositions, kLength };
  int64_t axis = -2;
  /// An update wraps around the end.
  bool circular = false;

  auto attributes() { return std::tie(axis, circular); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  static bool keepsNarrow(size_t /*i*/) { return true; }
};

}  // namespace stridewise
