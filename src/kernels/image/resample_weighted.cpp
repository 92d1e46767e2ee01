#include <cmath>

#include "kernels/copy/convert.h"
#include "kernels/copy/convert_lanes.h"
#include "kernels/elementwise/row_loops.h"
#include "kernels/elementwise/unary.h"
#include "kernels/image/resample.h"
#include "parallel/parallel.h"

// Each source row that is needed is first resized along its width, into a ring of rows. Each target
// row is then a weighted sum of rows in the ring.
namespace stridewise::kernels {
namespace {

/// One row's resizing along its width. `Sum` is float or double.
template <class Sum>
struct RowPass {
  const int32_t* first;
  const Sum* weights;
  Index width;
  Index pixels;
  Index channels;
  /// The pixels before this can be read a whole vector at a time.
  Index vectorPixels;
};

/// Four channels of each pixel, with no regard for where its channels end: the next pixel's lower
/// channels, which come later, overwrite the excess.
template <class T, Index kFixedWidth>
[[gnu::noinline]] void blendFourChannels(float* to, const T* row, const RowPass<float>& pass) {
  const auto [first, allWeights, anyWidth, pixels, channels, vectorPixels] = pass;
  const Index width = kFixedWidth > 0 ? kFixedWidth : anyWidth;
  const float* weight = allWeights;
  for (Index x = 0; x < vectorPixels; ++x, to += channels) {
    const T* tap = row + first[x] * channels;
    const auto nextTerm = [&] {
      const Floats term = hn::Mul(asFloats(loadLanes(tap)), splat(*weight++));
      tap += channels;
      return term;
    };
    Floats sum = nextTerm();
    if (width % 2 == 0) sum = hn::Add(sum, nextTerm());
    STRIDEWISE_PLAIN_LOOP
    for (Index pairs = (width - 1) / 2; pairs > 0; --pairs) {
      const Floats one = nextTerm();
      sum = hn::Add(sum, hn::Add(one, nextTerm()));
    }
    hn::StoreU(sum, Tag<float>(), to);
  }
}

/// Pixels of several channels. Gives the count of pixels done, and may write a vector past them.
template <class T>
Index blendChannels(float* to, const T* row, const RowPass<float>& pass) {
  for (Index c = (pass.channels - 1) / 4 * 4; c >= 0; c -= 4) {
    (pass.width == 2 ? blendFourChannels<T, 2> : blendFourChannels<T, 0>)(to + c, row + c, pass);
  }
  return pass.vectorPixels;
}

/// One channel and two taps, four pixels at a time.
Index blendPairs(float* to, const float* row, const RowPass<float>& pass) {
  const Tag<float> d;
  const int32_t* const first = pass.first;
  const float* const weights = pass.weights;
  const Index end = pass.pixels - pass.pixels % 4;
  const auto products = [&](Index x) {
    const hn::Half<Tag<float>> half;
    const Floats pairs =
        hn::Combine(d, hn::LoadU(half, row + first[x + 1]), hn::LoadU(half, row + first[x]));
    return hn::Mul(pairs, hn::LoadU(d, weights + 2 * x));
  };
  for (Index x = 0; x < end; x += 4) {
    const Floats low = products(x);
    const Floats high = products(x + 2);
    hn::StoreU(hn::Add(hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low)), d, to + x);
  }
  return end;
}

template <class T, class Sum>
[[gnu::noinline]] void resizeRow(Sum* to, const T* row, const RowPass<Sum>& pass) {
  Index done = 0;
  if constexpr (std::is_same_v<Sum, float>) {
    if (pass.channels > 1) {
      done = blendChannels(to, row, pass);
    } else if constexpr (std::is_same_v<T, float>) {
      if (pass.width == 2) done = blendPairs(to, row, pass);
    }
  }
  for (Index x = done; x < pass.pixels; ++x) {
    const Sum* const weights = pass.weights + x * pass.width;
    STRIDEWISE_PLAIN_LOOP
    for (Index c = 0; c < pass.channels; ++c) {
      const T* const run = row + pass.first[x] * pass.channels + c;
      Sum sum = run[0] * weights[0];
      STRIDEWISE_PLAIN_LOOP
      for (Index k = 1; k < pass.width; ++k) sum += run[k * pass.channels] * weights[k];
      to[x * pass.channels + c] = sum;
    }
  }
}

/// Sums again, over only what the filter reaches, wherever the rest of a run may have given a NaN.
template <class Sum>
void redoShortRuns(Sum* to, const Sum* row, const RowPass<Sum>& pass, const Taps& columns,
                   const std::vector<Index>& shortRuns) {
  for (const Index x : shortRuns) {
    STRIDEWISE_PLAIN_LOOP
    for (Index c = 0; c < pass.channels; ++c) {
      Sum& sum = to[x * pass.channels + c];
      if (!std::isnan(sum)) continue;
      sum = 0;
      STRIDEWISE_PLAIN_LOOP
      for (Index k = columns.read[x].begin; k < columns.read[x].end; ++k) {
        sum += row[(pass.first[x] + k) * pass.channels + c] * pass.weights[x * pass.width + k];
      }
    }
  }
}

/// `to = a * weightA + b * weightB`. `to` may be `a`.
template <class Sum>
[[gnu::noinline]] void blendRows(Sum* to, const Sum* a, Sum weightA, const Sum* b, Sum weightB,
                                 Index count) {
  const Tag<Sum> d;
  const auto ofA = hn::Set(d, weightA);
  const auto ofB = hn::Set(d, weightB);
  Index i = 0;
  for (; i <= count - kLanes<Sum>; i += kLanes<Sum>) {
    hn::StoreU(hn::MulAdd(hn::LoadU(d, a + i), ofA, hn::Mul(hn::LoadU(d, b + i), ofB)), d, to + i);
  }
  STRIDEWISE_PLAIN_LOOP
  for (; i < count; ++i) to[i] = a[i] * weightA + b[i] * weightB;
}

/// Rounds and saturates whole groups. Gives the count of elements done.
[[gnu::noinline]] Index roundToBytes(uint8_t* to, const float* from, Index count) {
  const auto words = [&](Index i) {
    return hn::OrderedDemote2To(Tag<int16_t>(), roundedSmall(loadLanes(from + i)),
                                roundedSmall(loadLanes(from + i + 4)));
  };
  Index i = 0;
  for (; i <= count - kGroup; i += kGroup) {
    hn::StoreU(hn::OrderedDemote2To(Tag<uint8_t>(), words(i), words(i + 8)), Tag<uint8_t>(),
               to + i);
  }
  return i;
}

/// Rounds `sums` in place, if the target holds integers.
void storeSums(std::byte* to, DType dtype, std::byte* sums, DType sumDType, Index count) {
  if (!isFloat(dtype)) unaryKernel(UnaryKind::Round, sumDType).run(sums, {{sums}, {}}, count);
  convertRow(dtype, to, sumDType, sums, 1, count);
}

template <class Sum>
void resampleIn(const Tensor& target, const Tensor& source, const Taps& rows, const Taps& columns) {
  constexpr DType kSumDType = dtypeOf<Sum>();
  const Index channels = source.dim(3);
  const Index sourceRow = source.dim(2) * channels;
  const Index targetRow = columns.count * channels;

  const Buffer<Sum> weights(int64_t{columns.count} * columns.width);
  convertRow(kSumDType, weights.data(), DType::Float64, columns.weights.data(), 1,
             columns.count * columns.width);
  RowPass<Sum> pass{columns.first.data(), weights.data(), columns.width,
                    columns.count,        channels,       0};
  const auto endsInsideRow = [&](Index x) {
    return (columns.first[x] + columns.width) * channels <= sourceRow - (-channels & 3);
  };
  while (pass.vectorPixels < pass.pixels && endsInsideRow(pass.vectorPixels)) ++pass.vectorPixels;

  std::vector<Index> shortRuns;
  for (Index x = 0; isFloat(source.dtype()) && x < columns.count; ++x) {
    if (columns.read[x].end - columns.read[x].begin < columns.width) shortRuns.push_back(x);
  }

  const int64_t ringRow = int64_t{targetRow} + kLanes<Sum>;
  const bool readsBytes =
      source.dtype() == DType::UInt8 && kSumDType == DType::Float32 && channels > 1;
  const Index rowCount = source.dim(0) * rows.count;
  const int64_t cost = int64_t{targetRow} * 4 * (rows.width + columns.width);
  const ThreadScratch<Sum> rings((rows.width + int64_t{1}) * ringRow);
  const ThreadScratch<Index> held(rows.width);
  const ThreadScratch<Sum> converted(readsBytes || source.dtype() == kSumDType ? 0 : sourceRow);
  const auto resized = [&](Index y, int thread) __attribute__((noinline)) -> const Sum* {
    Sum* const slot = rings[thread] + y % rows.width * ringRow;
    if (std::exchange(held[thread][y % rows.width], y) == y) return slot;
    const std::byte* const from = advanceBytes(source.bytes(), y * sourceRow, source.itemSize());
    if (!readsBytes) {
      const bool converts = source.dtype() != kSumDType;
      if (converts) convertRow(kSumDType, converted[thread], source.dtype(), from, 1, sourceRow);
      const Sum* const row = converts ? converted[thread] : reinterpret_cast<const Sum*>(from);
      resizeRow(slot, row, pass);
      redoShortRuns(slot, row, pass, columns, shortRuns);
    } else if constexpr (kSumDType == DType::Float32) {
      resizeRow(slot, reinterpret_cast<const uint8_t*>(from), pass);
    }
    return slot;
  };

  parallelFor(rowCount, cost, [&](Index firstRow, Index endRow, int thread) {
    std::fill_n(held[thread], rows.width, -1);
    Sum* const sums = rings[thread] + rows.width * ringRow;
    for (Index row = firstRow; row < endRow; ++row) {
      const Index plane = row / rows.count;
      const Index y = row % rows.count;
      std::byte* const to = advanceBytes(target.bytes(), row * targetRow, target.itemSize());
      const auto [begin, end] = rows.read[y];
      const Index first = plane * source.dim(1) + rows.first[y] + begin;
      const double* const weight = &rows.weights[y * rows.width + begin];
      Sum* const out = target.dtype() == kSumDType ? reinterpret_cast<Sum*>(to) : sums;
      const Sum* partial = resized(first, thread);
      if (end - begin == 1) std::copy_n(partial, targetRow, out);
      for (Index k = 1; k < end - begin; ++k, partial = out) {
        blendRows<Sum>(out, partial, k == 1 ? weight[0] : 1, resized(first + k, thread), weight[k],
                       targetRow);
      }
      if (out != sums) continue;
      Index done = 0;
      if constexpr (kSumDType == DType::Float32) {
        if (target.dtype() == DType::UInt8)
          done = roundToBytes(reinterpret_cast<uint8_t*>(to), sums, targetRow);
      }
      storeSums(to + done, target.dtype(), reinterpret_cast<std::byte*>(sums + done), kSumDType,
                targetRow - done);
    }
  });
}

}  // namespace

DType blendingDType(DType dtype) {
  return dtype == DType::Float32 || itemSize(dtype) < 4 ? DType::Float32 : DType::Float64;
}

void resampleWeighted(const Tensor& target, const Tensor& source, const Taps& rows,
                      const Taps& columns) {
  if (blendingDType(source.dtype()) == DType::Float32) {
    resampleIn<float>(target, source, rows, columns);
  } else {
    resampleIn<double>(target, source, rows, columns);
  }
}

}  // namespace stridewise::kernels
