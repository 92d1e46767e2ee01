#pragma once

#include "kernels/attention/attention.h"

namespace stridewise::kernels {

/// One query's row of each operand that is as long as the keys. Any but the scores may be null.
struct ScoreRow {
  /// Has room for a vector past the last key.
  float* scores;
  const float* mask;
  const uint8_t* visible;
  const uint8_t* kept;
  const float* sink;
  float* revealed;
  /// The keys that the query sees.
  Index begin;
  Index end;
};

/// Narrows the row's keys past those at either end whose weight is bound to be zero.
void dropHiddenEnds(const AttentionRules& rules, ScoreRow& row);

/// Turns the products of a row's keys into weights, but for a factor, which it gives.
float weighScores(const AttentionRules& rules, const ScoreRow& row);

}  // namespace stridewise::kernels
