#include "kernels/attention/attention_weights.h"

#include <algorithm>
#include <cmath>

#include "kernels/reduce/reduce_terms.h"
#include "kernels/simd/vector_math.h"

namespace stridewise::kernels {
namespace {

constexpr float kNoScore = -std::numeric_limits<float>::infinity();
/// Exporters hide a key with the lowest float or minus infinity. No real score makes up for this.
constexpr float kHidingMask = -1e35F;

HWY_NOINLINE void capScores(float* scores, Index count, float scale, float cap) {
  const Tag<float> tag;
  HWY_UNROLL(1)
  for (Index i = 0; i < count; i += 4) {
    const Floats score = hn::Mul(hn::LoadU(tag, scores + i), splat(scale / cap));
    hn::StoreU(hn::Mul(tanh(score), splat(cap)), tag, scores + i);
  }
}

HWY_NOINLINE void fillUnless(const uint8_t* keeps, float* scores, Index count, float fill) {
  HWY_UNROLL(1)
  for (Index i = 0; i < count; ++i) {
    const float score = scores[i];
    scores[i] = keeps[i] != 0 ? score : fill;
  }
}

/// Scales and masks a row, and pads it to whole vectors. Gives the largest score, or NaN.
HWY_NOINLINE float maskScores(float* scores, Index count, float scale, const float* mask) {
  const Tag<float> tag;
  Floats largest = splat(kNoScore);
  Floats nans = hn::Zero(tag);
  Index i = 0;
  HWY_UNROLL(1)
  for (; i + 4 <= count; i += 4) {
    Floats score = hn::Mul(hn::LoadU(tag, scores + i), splat(scale));
    if (mask != nullptr) score = hn::Add(score, hn::LoadU(tag, mask + i));
    hn::StoreU(score, tag, scores + i);
    largest = atLeast(largest, score);
    nans = withNaNsOf(nans, score);
  }
  float result = hn::ReduceMax(tag, largest) + hn::ReduceSum(tag, nans);
  STRIDEWISE_PLAIN_LOOP
  for (; i % 4 != 0 || i < count; ++i) {
    scores[i] = i < count ? scores[i] * scale + (mask != nullptr ? mask[i] : 0) : kNoScore;
    result = std::isnan(scores[i]) ? scores[i] : std::max(result, scores[i]);
  }
  return result;
}

}  // namespace

HWY_NOINLINE void dropHiddenEnds(const AttentionRules& rules, ScoreRow& row) {
  if (rules.reveals == AttentionRules::Stage::Scores) return;
  const float* const mask = row.mask;
  const uint8_t* const visible = rules.fill < kHidingMask ? row.visible : nullptr;
  const auto isHidden = [&](Index key) {
    return (mask != nullptr && mask[key] < kHidingMask) ||
           (visible != nullptr && visible[key] == 0);
  };
  Index end = row.end;
  while (end > row.begin && isHidden(end - 1)) --end;
  // If all are hidden, their weights depend on each other.
  if (end == row.begin) return;
  row.end = end;
  while (isHidden(row.begin)) ++row.begin;
}

HWY_NOINLINE float weighScores(const AttentionRules& rules, const ScoreRow& row) {
  using Stage = AttentionRules::Stage;
  using Zeroes = AttentionRules::Zeroes;
  float* const scores = row.scores + row.begin;
  const Index count = row.end - row.begin;
  if (count == 0) return 0;
  const float* mask = row.mask != nullptr ? row.mask + row.begin : nullptr;
  float scale = rules.scale;
  if (rules.softCap > 0) capScores(scores, count, std::exchange(scale, 1), rules.softCap);
  if (row.visible != nullptr) {
    maskScores(scores, count, std::exchange(scale, 1),
               rules.fillsLast ? std::exchange(mask, nullptr) : nullptr);
    fillUnless(row.visible + row.begin, scores, count, rules.fill);
  }
  float largest = maskScores(scores, count, scale, mask);
  if (rules.reveals == Stage::Scores) std::copy_n(scores, count, row.revealed + row.begin);

  float sum = 0;
  if (row.sink != nullptr) {
    largest = std::max(largest, *row.sink);
    sum = static_cast<float>(std::exp(double{*row.sink} - largest));
  }
  sum += static_cast<float>(sumExponentialsOfRow(scores, scores, (count + 3) & -4, largest));
  if (rules.zeroes == Zeroes::AllNaN ? std::isnan(sum)
                                     : rules.zeroes == Zeroes::FullyMasked && largest == kNoScore) {
    std::fill_n(scores, count, 0.0F);
    sum = 1;
  }
  if (row.kept == nullptr && rules.reveals != Stage::Weights) return 1 / sum;

  maskScores(scores, count, 1 / sum, nullptr);
  if (row.kept != nullptr) fillUnless(row.kept + row.begin, scores, count, 0);
  if (rules.reveals == Stage::Weights) std::copy_n(scores, count, row.revealed + row.begin);
  return 1;
}

}  // namespace stridewise::kernels
