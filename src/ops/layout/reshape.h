#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// The same elements in row-major order under another shape: a view where strides allow. Inputs: x
/// and the sizes, of which one may be -1.
struct Reshape {
  static constexpr std::string_view kName = "Reshape";
  /// ONNX's default: a size of 0 stands for the size of x on that axis.
  bool zeroCopiesSize = false;

  auto attributes() { return std::tie(zeroCopiesSize); }
  Types infer(Operands in) const;
  /// Serves every operator that only changes the shape.
  static void run(Inputs in, Outputs& out);
  static bool movesInput(size_t i) { return i == 0; }
  static bool isIdentity(Operands in, const Type& out);
};

/// A view whose axis `i` is axis `perm[i]` of x; without `perm`, the axes reversed.
struct Transpose {
  static constexpr std::string_view kName = "Transpose";
  std::optional<Ints> perm;

  auto attributes() { return std::tie(perm); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  static bool movesInput(size_t i) { return i == 0; }
  bool isIdentity(Operands in, const Type& out) const;
  Permutation order(size_t rank) const;
};

/// A view that repeats x. Inputs: x and a shape.
struct Expand {
  static constexpr std::string_view kName = "Expand";
  /// ONNX's rule, under which the shape stretches to x too. Otherwise it is the result's shape.
  bool bidirectional = false;

  auto attributes() { return std::tie(bidirectional); }
  Types infer(Operands in) const;
  static void run(Inputs in, Outputs& out) { out.set(0, in[0].broadcastTo(out.shape())); }
  static bool movesInput(size_t i) { return i == 0; }
  static bool isIdentity(Operands in, const Type& out) { return Reshape::isIdentity(in, out); }
};

/// `x` under a shape with as many elements: a view if possible, else a copy.
Tensor reshaped(const Tensor& x, const Extents& shape);

}  // namespace stridewise
