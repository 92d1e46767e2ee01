#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// Joins its inputs along `axis`, in their promoted dtype.
struct Concat {
  static constexpr std::string_view kName = "Concat";
  int64_t axis = 0;
  /// NumPy's stack: the inputs have one shape, and `axis` is a new one.
  bool stacks = false;
  /// ONNX Runtime's rule: an input of size 0 along `axis` may have any sizes on the other axes.
  bool skipsEmpty = false;

  auto attributes() { return std::tie(axis, stacks, skipsEmpty); }
  std::string_view name() const { return stacks ? "Stack" : kName; }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  static bool movesInput(size_t /*i*/) { return true; }
  static bool isIdentity(Operands in, const Type& out) { return in.size() == 1 && in[0] == out; }
};

/// Cuts `axis` into `count` views. Inputs: x and, for two of the rules, a list.
struct Split {
  enum class Rule : uint8_t {
    EqualParts,
    AtPositions,  ///< Python's slices between the listed positions.
    BySizes,
    LastSmaller,  ///< Parts of the size rounded up, as far as they go.
  };

  static constexpr std::string_view kName = "Split";
  int64_t axis = 0;
  int64_t count = 1;
  Rule rule = Rule::EqualParts;

  auto attributes() { return std::tie(axis, count, rule); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  static bool movesInput(size_t i) { return i == 0; }
};

}  // namespace stridewise
