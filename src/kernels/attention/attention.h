#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <tuple>

#include "tensor/tensor.h"

namespace stridewise::kernels {

/// How the products of a query with the keys become weights, in the order of the fields.
struct AttentionRules {
  /// Which queries get weights of zero where a softmax would give NaN.
  enum class Zeroes : uint8_t { None, FullyMasked, AllNaN };
  enum class Stage : uint8_t { None, Scores, Weights };

  /// 0 stands for one over the root of the depth.
  float scale = 1;
  /// If positive, a score becomes `softCap * tanh(score / softCap)`.
  float softCap = 0;
  /// What replaces a score that is not visible: before the mask is added, or with `fillsLast`
  /// after.
  float fill = -std::numeric_limits<float>::infinity();
  bool fillsLast = false;
  /// If positive, a query sees only that many keys, up to its last.
  Index window = 0;
  Zeroes zeroes = Zeroes::None;
  /// What is copied to `kRevealed`: the softmax's input, or its output.
  Stage reveals = Stage::None;

  auto attributes() { return std::tie(scale, softCap, fill, fillsLast, window, zeroes, reveals); }
};

/// Each is a stack of matrices that broadcasts to the result's. The keys and values may instead
/// have a divisor of its heads, which is its last axis before the matrices.
struct AttentionOperands {
  enum Role : uint8_t {
    kQueries,  ///< [queries, depth]
    kKeys,     ///< [depth, keys]
    kValues,   ///< [keys, columns]
    // The rest of the inputs are optional.
    kMask,      ///< [queries, keys], added to the scores.
    kVisible,   ///< [queries, keys] of bool.
    kKept,      ///< [queries, keys] of bool: other weights become zero.
    kOffsets,   ///< Query `i` sees no key after `offset + i`.
    kLengths,   ///< No key from this one on is seen or read.
    kSinks,     ///< One more score in each softmax, which has no value.
    kResult,    ///< [queries, columns]
    kRevealed,  ///< [queries, keys]; only the keys that a query sees are written.
    kRoles,
  };

  /// Of rank 2 or more, with contiguous rows but for the keys and values. The offsets and lengths
  /// are int32 and the same for all heads, and the other numbers are float32.
  std::array<Tensor, kRoles> tensors;
};

/// softmax(queries × keys × scale + mask) × values, for a result that is not empty. It takes a
/// block of queries at a time, so the scores stay in cache and never exist all at once, and skips
/// the keys at either end that no query of the block sees. A query that sees no key gives zeros.
void attend(const AttentionRules& rules, const AttentionOperands& operands);

}  // namespace stridewise::kernels
