#pragma once

#include "ops/core/op.h"
#include "ops/layout/border.h"

namespace stridewise {

/// Grows axes at both ends. Inputs: x; the pads, all those before and then all those after; an
/// optional constant, 0 by default; and optional axes, all by default.
struct Pad {
  static constexpr std::string_view kName = "Pad";
  BorderMode mode = BorderMode::Constant;
  /// NumPy's form: the pads broadcast to `[rank, 2]`, and none is negative. In ONNX's a negative
  /// pad crops, before anything is added.
  bool takesPairs = false;

  auto attributes() { return std::tie(mode, takesPairs); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  bool isIdentity(Operands in, const Type& out) const;
};

/// Repeats x along each axis. Inputs: x and the counts.
struct Tile {
  static constexpr std::string_view kName = "Tile";
  /// NumPy's rule: leading ones lengthen the shape or the counts. In ONNX's they match already.
  bool alignsRanks = false;

  auto attributes() { return std::tie(alignsRanks); }
  Types infer(Operands in) const;
  static void run(Inputs in, Outputs& out);
  static bool movesInput(size_t i) { return i == 0; }
  static bool isIdentity(Operands in, const Type& out);
};

}  // namespace stridewise
