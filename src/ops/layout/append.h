#pragma once

#include "ops/layout/concat.h"

// A growing tensor has spare capacity along one axis, and its storage counts the bytes in use.
// Those never change, and only a view of all of them may add more, so every older view stays valid.
namespace stridewise {

/// A Concat of a past and what is new, which costs only the latter once the past is growing.
struct Append {
  static constexpr std::string_view kName = Concat::kName;
  Concat concat;

  auto attributes() { return std::tie(concat); }
  Types infer(Operands in) const { return concat.infer(in); }
  void run(Inputs in, Outputs& out) const;
  static bool movesInput(size_t /*i*/) { return true; }
};

/// Sets output 0 to `past` followed along `axis` by `fresh`, as a growing tensor. Gives false,
/// having done nothing, where that is not allowed or cannot pay.
bool appendInPlace(const Tensor& past, const Tensor& fresh, size_t axis, Outputs& out);

/// Whether it is a view of all that is in use of growing storage.
inline bool isGrowing(const Tensor& x) {
  return x.size() > 0 && x.storage().usedBytes() == static_cast<size_t>(x.size()) * x.itemSize();
}

}  // namespace stridewise
