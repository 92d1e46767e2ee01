#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// A copy in another dtype, converted as `convertElement` does. Inputs: x, and optionally a tensor
/// that gives the dtype in place of `to`, as in ONNX's CastLike. With neither, the dtype stays.
struct Cast {
  static constexpr std::string_view kName = "Cast";
  std::optional<DType> to;

  auto attributes() { return std::tie(to); }
  Types infer(Operands in) const;
  static void run(Inputs in, Outputs& out);
  static bool isIdentity(Operands in, const Type& out) { return in[0].dtype == out.dtype; }
};

/// Its input, unchanged.
struct Identity {
  static constexpr std::string_view kName = "Identity";
  static constexpr OpTraits kTraits{.takesContainers = true, .checksItself = true};

  static Types infer(Operands in) { return {in[0]}; }
  static void run(Inputs in, Outputs& out) { out.set(0, in[0]); }
  static bool movesInput(size_t /*i*/) { return true; }
  static bool isIdentity(Operands /*in*/, const Type& /*out*/) { return true; }
};

}  // namespace stridewise
