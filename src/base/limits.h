#pragma once

#include <cstddef>
#include <cstdint>

// docs/limits.md states these for users.
namespace stridewise {

inline constexpr size_t kMaxRank = 16;

/// Of one tensor, and so the largest size of one axis.
inline constexpr int64_t kMaxElements = (int64_t{1} << 31) - 1;

/// Symbols and operations in one derived dimension.
inline constexpr size_t kMaxExpressionSize = 64;

/// Of one graph or subgraph.
inline constexpr size_t kMaxNodes = 500'000;

/// Bytes that folding may add to one graph or plan, beyond the constants that it read.
inline constexpr int64_t kMaxFoldedBytes = int64_t{64} << 20;

/// Outputs of one operation.
inline constexpr size_t kMaxOutputs = size_t{1} << 16;

/// Bytes in one string given to `at` or `set`.
inline constexpr size_t kMaxIndexLength = size_t{1} << 16;

}  // namespace stridewise
