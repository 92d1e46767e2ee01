#pragma once

#include "ops/conv/sliding_window.h"

namespace stridewise {

/// The largest value under each window; NaN propagates. The optional second output holds where
/// each came from, as an int64 position in the flattened input.
struct MaxPool {
  static constexpr std::string_view kName = "MaxPool";
  SlidingWindow window;
  bool givesIndices = false;
  /// Whether indices count the spatial axes in column-major order.
  bool columnMajor = false;

  auto attributes() { return std::tie(window, givesIndices, columnMajor); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// The mean under each window.
struct AveragePool {
  static constexpr std::string_view kName = "AveragePool";
  /// Where a window's taps must lie to be counted.
  enum class Divisor : uint8_t { Image, PaddedImage, Window };

  SlidingWindow window;
  Divisor divisor = Divisor::Image;

  auto attributes() { return std::tie(window, divisor); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
