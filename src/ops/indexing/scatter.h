#pragma once

#include "kernels/indexing/scatter.h"
#include "ops/core/op.h"

// Each gives the data with updates applied, in row-major order, to the elements that the gather of
// its name would read. Inputs: data, indices, and updates of the data's dtype.
namespace stridewise {

struct ScatterElements {
  static constexpr std::string_view kName = "ScatterElements";
  int64_t axis = 0;
  kernels::ScatterMode mode = kernels::ScatterMode::Replace;

  auto attributes() { return std::tie(axis, mode); }
  /// The updates have the shape of the indices, or are a scalar.
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

struct ScatterND {
  static constexpr std::string_view kName = "ScatterND";
  kernels::ScatterMode mode = kernels::ScatterMode::Replace;

  auto attributes() { return std::tie(mode); }
  static Types infer(Operands in);
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
