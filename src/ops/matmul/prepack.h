#pragma once

#include "kernels/matmul/panel_layout.h"
#include "ops/core/op.h"

namespace stridewise {

/// Marks an operator of one input and one output as the packing of weights. On a constant, a graph
/// runs it once for all the subgraphs that have it, and lets it overwrite weights that nothing else
/// reads. On any other value it runs with the graph.
struct Prepack {
  static constexpr std::string_view kName = "Pack";
  Op packer;

  Types infer(Operands in) const { return packer.infer(in); }
  void run(Inputs in, Outputs& out) const { packer.run(in, out); }
  static bool keepsNarrow(size_t /*i*/) { return true; }
};

/// Lays out weights of any dtype, which are not empty, as [panels, rows, 16].
struct PackPanels {
  static constexpr std::string_view kName = Prepack::kName;
  kernels::PanelLayout layout = {};
  /// With 0 the input is [depth, columns]. Otherwise it is [columns, depth] or, as a convolution
  /// has it, [columns, channels, kernel...], and each of this many groups of columns starts a
  /// panel.
  int64_t groups = 0;

  auto attributes() { return std::tie(layout, groups); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// A Gather along the first axis of weights that `PackPanels{layout, 1}` has packed, so that a tied
/// embedding exists once. Inputs: the panels and the indices.
struct GatherPacked {
  static constexpr std::string_view kName = "Gather";
  kernels::PanelLayout layout;
  /// Of the weights.
  Extents shape;

  auto attributes() { return std::tie(layout, shape); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  static bool keepsNarrow(size_t /*i*/) { return true; }
};

/// As `Tensor::empty`, with room behind a large tensor for `PackPanels` to pad it where it lies.
Tensor emptyWeights(DType dtype, const Extents& shape);

/// Makes output 0, row-major, in the memory of input 0 if that may be overwritten and has room.
const Tensor& allocateOverInput(Inputs in, Outputs& out);

}  // namespace stridewise
