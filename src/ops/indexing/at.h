#pragma once

#include "ops/core/op.h"
#include "shape/index_items.h"

namespace stridewise {

/// NumPy's `x[items]`: a view, or a copy if the index has arrays. Inputs: x, then a tensor for each
/// `Array` item that is not a literal.
struct At {
  static constexpr std::string_view kName = "At";
  IndexItems items;

  auto attributes() { return std::tie(items); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  static bool movesInput(size_t i) { return i == 0; }
  bool isIdentity(Operands in, const Type& out) const;
};

/// NumPy's `x[items] = value`. It has no output and changes x, so it has no place in a graph; if it
/// fails, x is as it was. Inputs: those of `At`, then the value, which is converted and broadcast.
struct Assign {
  static constexpr std::string_view kName = "Assign";
  IndexItems items;

  auto attributes() { return std::tie(items); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
