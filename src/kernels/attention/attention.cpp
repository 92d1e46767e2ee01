#include "kernels/attention/attention.h"

#include <algorithm>
#include <limits>

#include "kernels/simd/vector_math.h"

namespace stridewise::kernels {
namespace {

/// The scores of a block of queries stay in the second-level cache.
constexpr Index kScoresPerBlock = Index{64} * 1024;
/// Fewer queries than this would not repay packing the keys and values for them.
constexpr Index kFewestQueriesPerBlock = 32;
constexpr float kNoScore = -std::numeric_limits<float>::infinity();

/// Scales and masks a row, and pads it to whole vectors. Gives the largest score, leaving out NaN.
HWY_NOINLINE float maskScores(float* scores, Index count, float scale, const float* mask) {
  const Tag<float> tag;
  Floats largest = splat(kNoScore);
  Index i = 0;
  HWY_UNROLL(1)
  for (; i + 4 <= count; i += 4) {
    Floats score = hn::Mul(hn::LoadU(tag, scores + i), splat(scale));
    if (mask != nullptr) score = hn::Add(score, hn::LoadU(tag, mask + i));
    hn::StoreU(score, tag, scores + i);
    largest = atLeast(largest, score);
  }
  float result = hn::ReduceMax(tag, largest);
  HWY_UNROLL(1)
  for (; i % 4 != 0 || i < count; ++i) {
    scores[i] = i < count ? scores[i] * scale + (mask != nullptr ? mask[i] : 0) : kNoScore;
    result = std::max(result, scores[i]);
  }
  return result;
}

/// Finishes the softmax of a padded row.
HWY_NOINLINE void scoresToWeights(float* scores, Index count, float largest) {
  const Tag<float> tag;
  Floats sums = hn::Zero(tag);
  HWY_UNROLL(1)
  for (Index i = 0; i < count; i += 4) {
    const Floats weight = expNonPositive(hn::Sub(hn::LoadU(tag, scores + i), splat(largest)));
    hn::StoreU(weight, tag, scores + i);
    sums = hn::Add(sums, weight);
  }
  const Floats inverse = hn::Div(splat(1), hn::SumOfLanes(tag, sums));
  HWY_UNROLL(1)
  for (Index i = 0; i < count; i += 4) {
    hn::StoreU(hn::Mul(hn::LoadU(tag, scores + i), inverse), tag, scores + i);
  }
}

}  // namespace

Attention::Attention(Index queries, Index keys, float scale)
    : scale_(scale),
      scoreStride_(panelCount<float>(keys) * kPanelWidth<float>),
      blockRows_(
          std::clamp(kScoresPerBlock / keys / 2 * 2, kFewestQueriesPerBlock, kGemmBlockRows)),
      scores_(int64_t{std::min(blockRows_, queries)} * scoreStride_) {}

void Attention::attend(const AttentionHead& head, const GemmOutput<float>& out) {
  const Index keys = head.keys.columns;
  for (Index first = 0, count = 0; first < head.queries.rows; first += count) {
    count = std::min(blockRows_, head.queries.rows - first);
    multiplyMatrices(head.queries.rowRange(first, count), head.keys,
                     {scores_.data(), scoreStride_});
    for (Index row = 0; row < count; ++row) {
      float* const scores = scores_.data() + row * scoreStride_;
      const float* const mask = head.mask.data != nullptr ? head.mask.at(first + row, 0) : nullptr;
      scoresToWeights(scores, keys, maskScores(scores, keys, scale_, mask));
    }
    multiplyMatrices({scores_.data(), count, keys, scoreStride_, 1}, head.values,
                     out.from(first, 0));
  }
}

}  // namespace stridewise::kernels
