#pragma once

#include "ops/core/op.h"

// Operators that rescale lines of x. Integers and bools give float32, and float16 computes in it.
namespace stridewise {

struct Softmax {
  static constexpr std::string_view kName = "Softmax";
  int64_t axis = -1;
  /// Gives the logarithm.
  bool log = false;
  /// A line spans every axis from `axis` on, as in ONNX before opset 13.
  bool flattens = false;

  auto attributes() { return std::tie(axis, log, flattens); }
  std::string_view name() const { return log ? "LogSoftmax" : "Softmax"; }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// Divides by the L2 norm along `axis`. A line of zeros stays.
struct Normalize {
  static constexpr std::string_view kName = "LpNormalization";
  int64_t axis = -1;

  auto attributes() { return std::tie(axis); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// `(x - mean) / sqrt(variance + epsilon) * scale + bias`, over every axis from `axis` on. Inputs:
/// x, and optionally a scale and a bias that broadcast to it.
struct LayerNormalization {
  static constexpr std::string_view kName = "LayerNormalization";
  int64_t axis = -1;
  double epsilon = 1e-5;
  /// Also gives the mean and `1 / sqrt(variance + epsilon)`, in float32, keeping the rank.
  bool givesStatistics = false;

  auto attributes() { return std::tie(axis, epsilon, givesStatistics); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// The same without subtracting the mean, which counts as zero.
struct RmsNormalization {
  static constexpr std::string_view kName = "RMSNormalization";
  LayerNormalization layer;

  auto attributes() { return std::tie(layer); }
  Types infer(Operands in) const { return layer.infer(in); }
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
