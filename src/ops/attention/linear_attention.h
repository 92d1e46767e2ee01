#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// Attention through a state of [batch, heads, depth, columns]. At each position the state decays,
/// gains the product of the key and the value, and is read by the queries. It gives what they read,
/// and the last state. The other inputs are [batch, heads, positions, ...], and the queries may
/// have several heads for each of the state's.
struct LinearAttention {
  static constexpr std::string_view kName = "LinearAttention";
  enum Input : uint8_t {
    kQueries,
    kKeys,
    kValues,
    kState,  ///< Optional: zeros.
    kDecay,  ///< Optional: factors that broadcast to the keys.
    kRate,   ///< Optional: a value becomes this times what the state lacks of it (the delta rule).
  };
  /// 0 stands for one over the root of the depth.
  float scale = 0;

  auto attributes() { return std::tie(scale); }
  static Types infer(Operands in);
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
