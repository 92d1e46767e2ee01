#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// A view from `lower` up to `upper` on every axis. It clamps nothing: `0 <= lower <= upper <=
/// size` and `stride > 0` must hold.
struct StrictSlice {
  static constexpr std::string_view kName = "StrictSlice";
  Ints lower;
  Ints upper;
  /// All ones, if not given.
  std::optional<Ints> strides;

  auto attributes() { return std::tie(lower, upper, strides); }
  static std::string_view name() { return "Slice"; }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  static bool movesInput(size_t i) { return i == 0; }
  /// With the same static shape it skips nothing, and `infer` has made every check.
  static bool isIdentity(Operands in, const Type& out) { return in[0] == out; }
};

/// ONNX's Slice, a view whose bounds clamp. Inputs: x, starts, ends, and optional axes and steps.
struct Slice {
  static constexpr std::string_view kName = "Slice";

  static Types infer(Operands in);
  static void run(Inputs in, Outputs& out);
  static bool movesInput(size_t i) { return i == 0; }
  static bool isIdentity(Operands in, const Type& out);
};

/// A view with `axes` reversed; without `axes`, all of them.
struct Flip {
  static constexpr std::string_view kName = "Flip";
  std::optional<Ints> axes;

  auto attributes() { return std::tie(axes); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  static bool movesInput(size_t i) { return i == 0; }
};

}  // namespace stridewise
