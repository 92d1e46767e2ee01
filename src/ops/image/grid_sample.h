#pragma once

#include "kernels/image/sample_grid.h"
#include "ops/core/op.h"

namespace stridewise {

/// Reads float images, [N, C, spatial...] with one to three spatial axes, at the points of a grid,
/// [N, ..., axes]. The result is [N, C, ...].
struct GridSample {
  static constexpr std::string_view kName = "GridSample";
  kernels::GridSampling::Mode mode = kernels::GridSampling::Mode::Linear;
  kernels::GridSampling::Padding padding = kernels::GridSampling::Padding::Zeros;
  kernels::GridSampling::Span span = kernels::GridSampling::Span::Edges;

  auto attributes() { return std::tie(mode, padding, span); }
  static Types infer(Operands in);
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
