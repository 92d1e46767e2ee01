#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// ONNX's triangular filters, as [length / 2 + 1, bands]. Their corners lie on whole bins.
struct MelWeightMatrix {
  static constexpr std::string_view kName = "MelWeightMatrix";
  enum Input : uint8_t { kBands, kLength, kSampleRate, kLowest, kHighest };
  DType dtype = DType::Float32;

  auto attributes() { return std::tie(dtype); }
  Types infer(Operands in) const;
  static void run(Inputs in, Outputs& out);
};

}  // namespace stridewise
