#pragma once

#include "kernels/matmul/gemm_tile.h"
#include "ops/conv/sliding_window.h"

namespace stridewise {

/// Convolution over one to three spatial axes. Inputs: x, weights of shape
/// [filters, channels / groups, kernel...], and optionally a bias per filter.
struct Conv {
  static constexpr std::string_view kName = "Conv";
  SlidingWindow window;
  int64_t groups = 1;

  auto attributes() { return std::tie(window, groups); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// A Conv whose weights were packed when the graph was built. Inputs: x, what `pack` gave, and
/// optionally a bias per filter and an addend of the result's shape.
struct PackedConv {
  static constexpr std::string_view kName = Conv::kName;
  Conv conv;
  Extents weightShape;
  kernels::Clamp clamp = {};

  auto attributes() { return std::tie(conv, weightShape, clamp); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;

  /// Lays out float32 or float64 weights, which are not empty, for the kernel that will use them.
  Tensor pack(const Tensor& weights) const;
  /// Whether each channel has a few filters of its own, and a direct kernel that takes no addend.
  bool isDepthwise(DType dtype) const {
    return dtype == DType::Float32 && weightShape[1] == 1 && weightShape[0] / conv.groups <= 4;
  }
};

/// The gradient of Conv with respect to its input. Inputs: x, weights of shape
/// [channels, filters / groups, kernel...], and optionally a bias per filter.
struct ConvTranspose {
  static constexpr std::string_view kName = "ConvTranspose";
  SlidingWindow window;
  int64_t groups = 1;
  Ints outputPadding = {};
  /// The sizes of the result, or only its spatial ones; the padding then follows from them.
  Ints outputShape = {};

  auto attributes() { return std::tie(window, groups, outputPadding, outputShape); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
