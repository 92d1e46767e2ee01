#include "kernels/attention/attention.h"

#include <algorithm>
#include <cmath>

#include "kernels/attention/attention_products.h"
#include "kernels/attention/attention_weights.h"
#include "kernels/simd/vector_math.h"
#include "parallel/parallel.h"

namespace stridewise::kernels {
namespace {

using Role = AttentionOperands::Role;

/// Up to this many queries do not repay packing the keys and values for them.
constexpr Index kMostRowsInPlace = 8;

/// An axis counted from the end, from 1; a size of 1 if there is no such axis.
HWY_NOINLINE Index sizeFromEnd(const Tensor& x, size_t axis) {
  return axis <= x.rank() ? x.dim(x.rank() - axis) : 1;
}

HWY_NOINLINE Index strideFromEnd(const Tensor& x, size_t axis) {
  return sizeFromEnd(x, axis) > 1 ? x.stride(x.rank() - axis) : 0;
}

Matrix<float> firstMatrix(const Tensor& x) {
  return {x.data<float>(), sizeFromEnd(x, 2), sizeFromEnd(x, 1), x.stride(x.rank() - 2),
          x.strides().back()};
}

/// The rows of an operand for a group of heads. All are null for an absent one.
struct GroupRows {
  std::byte* origin;
  /// In bytes.
  Index headStride;
  Index queryStride;

  template <class T>
  T* at(Index head, Index query) const {
    return reinterpret_cast<T*>(
        advanceBytes(advanceBytes(origin, head, headStride), query, queryStride));
  }
};

HWY_NOINLINE GroupRows groupRows(const Tensor& x, const Tensor& result, Index firstHead) {
  Index offset = 0;
  STRIDEWISE_PLAIN_LOOP
  for (size_t axis = 3; axis <= x.rank(); ++axis) {
    const Index size = sizeFromEnd(result, axis);
    offset += firstHead % size / (size / sizeFromEnd(x, axis)) * strideFromEnd(x, axis);
    firstHead /= size;
  }
  const auto width = static_cast<Index>(x.itemSize());
  return {advanceBytes(x.bytes(), offset, width), strideFromEnd(x, 3) * width,
          strideFromEnd(x, 2) * width};
}

HWY_NOINLINE void storeScaled(float* out, const float* sums, Index count, float factor) {
  HWY_UNROLL(1)
  for (Index i = 0; i < count; ++i) out[i] = sums[i] * factor;
}

/// The heads that share keys and values are a group. Its rows are the first query of each head,
/// then the second, and so on, so that those of a block see much the same keys.
class AttentionBlocks {
 public:
  AttentionBlocks(const AttentionRules& rules, const AttentionOperands& operands)
      : rules_(rules), tensors_(operands.tensors.data()) {
    if (rules.scale == 0)
      rules_.scale = 1 / std::sqrt(static_cast<float>(std::max<Index>(keys_.rows, 1)));
  }

  void run() const {
    const Index blockRows = std::min(rows_, kMostAttentionRows);
    const Index blocks = ceilDiv(rows_, blockRows);
    const bool packs =
        rows_ > kMostRowsInPlace || !AttentionProducts::canReadInPlace(keys_, values_);
    const int64_t scoreStride =
        (int64_t{panelCount<float>(keys_.columns)} + 1) * kPanelWidth<float>;
    const int64_t sumStride = int64_t{panelCount<float>(values_.columns)} * kPanelWidth<float>;
    const int64_t blockSize = blockRows * (scoreStride + sumStride);
    const ThreadScratch<float> scratch(blockSize +
                                       (packs ? scoreStride * (keys_.rows + sumStride) : 0));
    const ThreadScratch<Index> packedGroups(1);
    STRIDEWISE_PLAIN_LOOP
    for (int thread = 0; thread < threadCount(); ++thread) *packedGroups[thread] = -1;

    const Index groups = result().size() / values_.columns / rows_;
    const int64_t cost =
        std::max<Index>(blockRows, 4) * scoreStride * (keys_.rows + sumStride + 20);
    parallelFor(groups * blocks, cost, [&](Index begin, Index end, int thread) {
      float* const scores = scratch[thread];
      const AttentionProducts products{keys_,
                                       values_,
                                       packs ? scores + blockSize : nullptr,
                                       scores,
                                       static_cast<Index>(scoreStride),
                                       scores + blockRows * scoreStride,
                                       static_cast<Index>(sumStride)};
      for (Index item = begin; item < end; ++item) {
        const Index group = item / blocks;
        const bool isPacked = std::exchange(*packedGroups[thread], group) == group;
        runBlock(products, group, item % blocks * blockRows, packs && !isPacked);
      }
    });
  }

 private:
  const Tensor& result() const { return tensors_[Role::kResult]; }

  HWY_NOINLINE void runBlock(AttentionProducts products, Index group, Index firstRow,
                             bool packs) const {
    GroupRows of[Role::kRoles];
    STRIDEWISE_PLAIN_LOOP
    for (size_t role = 0; role < Role::kRoles; ++role) {
      of[role] = tensors_[role] ? groupRows(tensors_[role], result(), group * heads_) : GroupRows{};
    }
    const auto* const length = of[Role::kLengths].at<int32_t>(0, 0);
    const auto* const offset = of[Role::kOffsets].at<int32_t>(0, 0);
    products.keys.data = of[Role::kKeys].at<float>(0, 0);
    products.values.data = of[Role::kValues].at<float>(0, 0);
    if (length != nullptr) products.keys.columns = products.values.rows = *length;
    if (packs) products.pack();

    const Index count = std::min(kMostAttentionRows, rows_ - firstRow);
    ScoreRow rows[kMostAttentionRows];
    const float* queries[kMostAttentionRows];
    float* results[kMostAttentionRows];
    Index begin = products.keys.columns;
    Index end = 0;
    STRIDEWISE_PLAIN_LOOP
    for (Index i = 0; i < count; ++i) {
      const Index head = (firstRow + i) % heads_;
      const Index query = (firstRow + i) / heads_;
      Index last = products.keys.columns;
      if (offset != nullptr) last = std::clamp<int64_t>(int64_t{*offset} + query + 1, 0, last);
      queries[i] = of[Role::kQueries].at<float>(head, query);
      results[i] = of[Role::kResult].at<float>(head, query);
      rows[i] = {products.scores + i * products.scoreStride,
                 of[Role::kMask].at<float>(head, query),
                 of[Role::kVisible].at<uint8_t>(head, query),
                 of[Role::kKept].at<uint8_t>(head, query),
                 of[Role::kSinks].at<float>(head, query),
                 of[Role::kRevealed].at<float>(head, query),
                 rules_.window > 0 ? std::max<Index>(last - rules_.window, 0) : 0,
                 last};
      dropHiddenEnds(rules_, rows[i]);
      begin = std::min(begin, rows[i].begin);
      end = std::max(end, rows[i].end);
    }

    products.multiplyKeys(queries, count, begin, end);
    float factors[kMostAttentionRows];
    STRIDEWISE_PLAIN_LOOP
    for (Index i = 0; i < count; ++i) {
      const ScoreRow& row = rows[i];
      factors[i] = weighScores(rules_, row);
      std::fill(row.scores + begin, row.scores + row.begin, 0.0F);
      std::fill(row.scores + row.end, row.scores + end, 0.0F);
    }
    products.multiplyValues(count, begin, end);
    STRIDEWISE_PLAIN_LOOP
    for (Index i = 0; i < count; ++i) {
      storeScaled(results[i], products.sums + i * products.sumStride, values_.columns, factors[i]);
    }
  }

  AttentionRules rules_;
  const Tensor* tensors_;
  Matrix<float> keys_ = firstMatrix(tensors_[Role::kKeys]);
  Matrix<float> values_ = firstMatrix(tensors_[Role::kValues]);
  /// Of a group.
  Index heads_ = sizeFromEnd(result(), 3) / std::max(sizeFromEnd(tensors_[Role::kKeys], 3),
                                                     sizeFromEnd(tensors_[Role::kValues], 3));
  Index rows_ = heads_ * sizeFromEnd(result(), 2);
};

}  // namespace

void attend(const AttentionRules& rules, const AttentionOperands& operands) {
  AttentionBlocks(rules, operands).run();
}

}  // namespace stridewise::kernels
