#pragma once

#include "kernels/matmul/packed_weights.h"
#include "ops/core/op.h"

namespace stridewise {

/// A matrix of weights that `PackPanels` has laid out.
struct PackedMatrix {
  Index depth = 0;
  Index columns = 0;
  /// What it stands for: float32 or float16.
  DType dtype = DType::Float32;
  kernels::WeightCoding coding = {};

  auto attributes() { return std::tie(depth, columns, dtype, coding); }
};

/// A MatMul whose right operand was packed when the graph was built. It is computed in float32.
struct PackedMatMul {
  static constexpr std::string_view kName = "MatMul";
  enum Input : uint8_t {
    kLeft,
    kPanels,
    kBias,        ///< Optional: one float32 per column.
    kAddend,      ///< Optional: of the result's shape.
    kScales,      ///< For codes: [blocks, columns], packed.
    kZeroPoints,  ///< Optional, likewise.
    kTable,       ///< Optional: the float32 that each code stands for.
  };
  PackedMatrix weights;
  kernels::Clamp clamp = {};

  auto attributes() { return std::tie(weights, clamp); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  static bool keepsNarrow(size_t i) { return i == kPanels || i >= kScales; }
};

/// Narrow weights as float32 panels, for a kernel that reads only those. Its inputs lie where
/// PackedMatMul has them.
struct WidenPanels {
  static constexpr std::string_view kName = "Cast";
  /// So that it is never folded.
  static constexpr OpTraits kTraits{.impure = true};
  PackedMatrix weights;

  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  static bool keepsNarrow(size_t /*i*/) { return true; }
};

}  // namespace stridewise
