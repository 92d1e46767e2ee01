#pragma once

#include "base/limits.h"

// docs/limits.md states these for users. `kMaxNodes` counts a model's subgraphs too.
namespace stridewise::onnx {

/// Of the model's own file, as of any protocol buffer. External data does not count.
inline constexpr uint64_t kMaxModelBytes = (uint64_t{1} << 31) - 1;

/// Tensors may overlap in a file, but a model must not multiply one without bound.
inline constexpr uint64_t kMaxReadsOfFile = 16;

inline constexpr size_t kMaxSubgraphDepth = 16;

/// Of calls of a model's own functions, within each other.
inline constexpr size_t kMaxCallDepth = 64;

}  // namespace stridewise::onnx
