#pragma once

#include "ops/indexing/scatter.h"

namespace stridewise {

/// Each element of the data becomes the mean of itself and the updates that address it. Integers
/// round down, exactly. Inputs: data, indices and updates.
struct ScatterMean {
  /// With it the indices are those of ScatterElements, and without it those of ScatterND.
  std::optional<int64_t> axis;

  auto attributes() { return std::tie(axis); }
  std::string_view name() const { return axis ? ScatterElements::kName : ScatterND::kName; }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
