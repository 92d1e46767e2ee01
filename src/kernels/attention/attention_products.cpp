#include "kernels/attention/attention_products.h"

#include <algorithm>
#include <array>

#include "kernels/matmul/gemm.h"
#include "kernels/simd/barriers.h"
#include "kernels/simd/products.h"
#include "kernels/simd/vector_math.h"

namespace stridewise::kernels {
namespace {

constexpr Index kKeysPerPanel = kPanelWidth<float>;
/// Read in place, this many keys or values stay in the first-level cache for all the queries.
constexpr Index kKeysPerPiece = 32;
constexpr std::array<float, kKeysPerPanel> kNoScoreBias{};

/// Reads a float of each cache line of adjacent rows. Wasm cannot prefetch, but with nothing
/// between them these loads all wait for memory at once, which the loops that compute keep them
/// from doing.
HWY_NOINLINE void fetchRows(const Matrix<float>& rows) {
  if (rows.rowStride != rows.columns) return;
  const volatile float* const end = rows.at(rows.rows, 0);
  HWY_UNROLL(1)
  for (const volatile float* at = rows.data; end - at > 16; at += 32) {
    [[maybe_unused]] const float first = at[0];
    [[maybe_unused]] const float second = at[16];
  }
}

/// The dot products of a query with contiguous keys, four at a time.
HWY_NOINLINE void dotKeys(const float* query, const Matrix<float>& keys, Index begin, Index end,
                          float* scores) {
  const Tag<float> tag;
  const float* const queryEnd = query + keys.rows;
  HWY_UNROLL(1)
  for (Index first = begin; first < end; first += 4) {
    const float* key[4];
    Floats sums[4];
    for (Index i = 0; i < 4; ++i) {
      key[i] = keys.data + std::min(first + i, end - 1) * keys.columnStride;
      sums[i] = hn::Zero(tag);
    }
    HWY_UNROLL(1)
    for (const float* at = query; at != queryEnd; at += 8) {
      for (Index i = 0; i < 4; ++i) {
        keepAsPointer(key[i]);
        sums[i] = mulAdd(hn::LoadU(tag, at), hn::LoadU(tag, key[i]), sums[i]);
        sums[i] = mulAdd(hn::LoadU(tag, at + 4), hn::LoadU(tag, key[i] + 4), sums[i]);
        key[i] += 8;
      }
    }
    const auto addPairs = [&](Floats low, Floats high) {
      return hn::Add(hn::ConcatEven(tag, high, low), hn::ConcatOdd(tag, high, low));
    };
    hn::StoreU(addPairs(addPairs(sums[0], sums[1]), addPairs(sums[2], sums[3])), tag,
               scores + first);
  }
}

/// sums += weights × values, for kVectors vectors of columns.
template <Index kVectors>
HWY_NOINLINE void addWeightedValues(const float* weights, Index count, const float* values,
                                    Index stride, float* sums) {
  const Tag<float> tag;
  Floats totals[kVectors];
  for (Index i = 0; i < kVectors; ++i) totals[i] = hn::LoadU(tag, sums + 4 * i);
  HWY_UNROLL(1)
  for (Index key = 0; key < count; ++key, values += stride) {
    keepAsPointer(values);
    for (Index i = 0; i < kVectors; ++i) {
      totals[i] = mulAdd(splat(weights[key]), hn::LoadU(tag, values + 4 * i), totals[i]);
    }
  }
  for (Index i = 0; i < kVectors; ++i) hn::StoreU(totals[i], tag, sums + 4 * i);
}

}  // namespace

bool AttentionProducts::canReadInPlace(const Matrix<float>& keys, const Matrix<float>& values) {
  return keys.rowStride == 1 && keys.rows % 8 == 0 && values.columnStride == 1 &&
         values.columns % 8 == 0;
}

HWY_NOINLINE void AttentionProducts::pack() const {
  MatrixPanels<float>(keys).packInto(panels);
  MatrixPanels<float>(values).packInto(panels + keys.rows * scoreStride);
}

HWY_NOINLINE void AttentionProducts::multiplyKeys(const float* const* queries, Index rows,
                                                  Index begin, Index end) const {
  const Index depth = keys.rows;
  if (depth == 0) {
    std::fill_n(scores, rows * scoreStride, 0.0F);
  } else if (panels != nullptr) {
    const Index offset = 0;
    for (Index key = begin & -kKeysPerPanel; key < end; key += kKeysPerPanel) {
      multiplyPanel<float>({queries, rows, &offset, 1, depth}, panels + key * depth,
                           tileWidth<float>(std::min(kKeysPerPanel, end - key)),
                           {scores + key, scoreStride, kNoScoreBias.data()});
    }
  } else {
    for (Index key = begin; key < end; key += kKeysPerPiece) {
      const Index count = std::min(kKeysPerPiece, end - key);
      fetchRows(keys.transposed().rowRange(key, count));
      STRIDEWISE_PLAIN_LOOP
      for (Index row = 0; row < rows; ++row) {
        dotKeys(queries[row], keys, key, key + count, scores + row * scoreStride);
      }
    }
  }
}

HWY_NOINLINE void AttentionProducts::multiplyValues(Index rows, Index begin, Index end) const {
  std::fill_n(sums, rows * sumStride, 0.0F);
  std::array<const float*, kMostAttentionRows> weights;
  STRIDEWISE_PLAIN_LOOP
  for (Index row = 0; row < rows; ++row) weights[row] = scores + row * scoreStride;
  for (Index key = begin, count = 0; key < end; key += count) {
    count = std::min(panels != nullptr ? kGemmBlockDepth : kKeysPerPiece, end - key);
    if (panels == nullptr) fetchRows(values.rowRange(key, count));
    for (Index column = 0, width = 0; column < values.columns; column += width) {
      const Index left = values.columns - column;
      if (panels != nullptr) {
        width = tileWidth<float>(std::min(kKeysPerPanel, left));
        multiplyPanel<float>(
            {weights.data(), rows, &key, 1, count},
            panels + keys.rows * scoreStride + column * values.rows + key * kKeysPerPanel, width,
            {sums + column, sumStride, kNoScoreBias.data(), sums + column});
        continue;
      }
      width = left >= 32 ? 32 : 8;
      STRIDEWISE_PLAIN_LOOP
      for (Index row = 0; row < rows; ++row) {
        (width == 32 ? addWeightedValues<8>
                     : addWeightedValues<2>)(weights[row] + key, count, values.at(key, column),
                                             values.rowStride, sums + row * sumStride + column);
      }
    }
  }
}

}  // namespace stridewise::kernels
