#include "kernels/reduce/reduce.h"

#include <cmath>
#include <cstring>

#include "kernels/copy/convert.h"
#include "kernels/reduce/reduce_tile.h"
#include "kernels/simd/simd.h"
#include "parallel/parallel.h"

namespace stridewise::kernels {
namespace {

/// A reduction in terms of the few that have vector loops.
struct ReduceRecipe {
  Reduction base;
  Term term = Term::Itself;
  /// Whether it computes in floats whatever the dtype.
  bool needsFloats = false;
};

ReduceRecipe recipeFor(Reduction reduction) {
  switch (reduction) {
    case Reduction::Mean:
      return {Reduction::Sum};
    case Reduction::Any:
      return {Reduction::Max};
    case Reduction::All:
      return {Reduction::Min};
    case Reduction::L1:
      return {Reduction::Sum, Term::Abs};
    case Reduction::MaxAbs:
      return {Reduction::Max, Term::Abs, true};
    case Reduction::L2:
      return {Reduction::SumSquare, Term::Itself, true};
    case Reduction::Variance:
    case Reduction::Std:
      return {Reduction::SumSquare, Term::Deviation, true};
    case Reduction::LogSum:
      return {Reduction::Sum, Term::Itself, true};
    case Reduction::LogSumExp:
      return {Reduction::Sum, Term::Exp, true};
    default:
      return {reduction};
  }
}

/// Turns int32 totals into float32 means. Rounds `size` up to whole vectors.
HWY_NOINLINE void divideShortSums(Totals& totals, Index size, Index count) {
  const Tag<float> d;
  const auto divisor = hn::Set(d, static_cast<float>(count));
  HWY_UNROLL(1)
  for (Index i = 0; i < size; i += kLanes<float>) {
    const auto sums = hn::ConvertTo(d, hn::Load(Tag<int32_t>(), totals.values<int32_t>() + i));
    hn::Store(hn::Div(sums, divisor), d, totals.values<float>() + i);
  }
}

/// Computes one tile of outputs after another.
class ReduceJob {
 public:
  ReduceJob(const Tensor& out, const Tensor& x, const TileReducer& tiles, Reduction reduction,
            double correction, Index pieces)
      : out_(out),
        x_(x),
        reduction_(reduction),
        recipe_(recipeFor(reduction)),
        count_(x.size() / out.size()),
        correction_(correction),
        tiles_(tiles),
        pieces_(pieces),
        reducer_(chooseReducer()) {}

  /// Computes `size` outputs from `first` on along an axis of a walk over the input and output.
  void run(const Walk::Pointers& at, const Walk::Axis& axis, Index first, Index size) {
    const DType dtype = computeTile(advanceBytes(at[0], first * axis.stride[0], x_.itemSize()),
                                    {size, axis.stride[0]});
    store(advanceBytes(at[1], first * axis.stride[1], out_.itemSize()), {size, axis.stride[1]},
          dtype);
  }

 private:
  void reduce(Reduction reduction, Pass pass, std::byte* origin, Run kept) {
    pass.join = reduction == Reduction::SumSquare ? Reduction::Sum : reduction;
    tiles_.reduce(totals_, pass, origin, kept, pieces_);
  }

  bool locates() const { return reduction_ >= Reduction::ArgMax; }
  bool readsTruth() const { return reduction_ == Reduction::Any || reduction_ == Reduction::All; }

  DType workingDType() const {
    const DType dtype = x_.dtype();
    if (readsTruth()) return DType::UInt8;
    if (isFloat(dtype)) return dtype;
    // Infinities saturate to the identities of every integer dtype.
    if (count_ == 0 && out_.dtype() != DType::Bool) return DType::Float64;
    const bool mayWrap = recipe_.term != Term::Itself || recipe_.base == Reduction::SumSquare ||
                         itemSize(dtype) == 8;
    if (recipe_.needsFloats || (mayWrap && isFloat(out_.dtype()))) return DType::Float64;
    if (recipe_.term == Term::Abs && !isSignedInteger(dtype)) return DType::UInt64;
    return recipe_.term == Term::Itself ? dtype : DType::Int64;
  }

  const Reducer& chooseReducer() const {
    const Reducer& usual = reducerFor(recipe_.base, workingDType());
    const bool sumsBytes = &usual == &reducerFor(Reduction::Sum, DType::UInt8);
    return sumsBytes && count_ <= kMostInShortByteSum ? shortByteSum() : usual;
  }

  /// Leaves the results in `totals_`, and gives their dtype.
  DType computeTile(std::byte* origin, Run kept) {
    const Index size = kept.size;
    Pass pass{reducer_, recipe_.term, nullptr, readsTruth()};
    if (pass.term == Term::Abs && reducer_.input == DType::UInt64) pass.term = Term::Itself;
    const bool isSpread = reduction_ == Reduction::Variance || reduction_ == Reduction::Std;
    if (isSpread || reduction_ == Reduction::LogSumExp) {
      const Reduction centering = isSpread ? Reduction::Sum : Reduction::Max;
      const Reducer& first = reducerFor(centering, reducer_.input);
      reduce(centering, {first}, origin, kept);
      if (isSpread) divide(size, static_cast<double>(count_));
      convertRow(reducer_.input, centers_, first.total, totals_.valueBytes, 1, size);
      pass.centers = centers_;
    }
    reduce(recipe_.base, pass, origin, kept);

    if (reduction_ == Reduction::Mean) return finishMean(size);
    auto* const values = totals_.values<double>();
    if (isSpread) {
      discountErrorOfMeans(origin, kept);
      divide(size, std::max(static_cast<double>(count_) - correction_, 0.0));
    }
    if (reduction_ == Reduction::Std || reduction_ == Reduction::L2) {
      for (Index i = 0; i < size; ++i) values[i] = std::sqrt(values[i]);
    } else if (reduction_ == Reduction::LogSum) {
      for (Index i = 0; i < size; ++i) values[i] = std::log(values[i]);
    } else if (reduction_ == Reduction::LogSumExp) {
      auto* const largest = totals_.extras<double>();
      convertRow(DType::Float64, largest, reducer_.input, centers_, 1, size);
      for (Index i = 0; i < size; ++i) {
        values[i] = largest[i] + (std::isfinite(largest[i]) ? std::log(values[i]) : 0);
      }
    }
    return reducer_.total;
  }

  /// Squares about a rounded mean are too large by the count times the square of its error.
  void discountErrorOfMeans(std::byte* origin, Run kept) {
    const auto count = static_cast<double>(count_);
    auto* const values = totals_.values<double>();
    const auto isFlat = [&](Index i, double squares) {
      return isFlatLine(reducer_.input == DType::Float32 ? reinterpret_cast<float*>(centers_)[i]
                                                         : reinterpret_cast<double*>(centers_)[i],
                        squares, count);
    };
    Index first = 0;
    while (first < kept.size && !isFlat(first, values[first])) ++first;
    if (first == kept.size) return;
    std::array<double, Totals::kCapacity> squares;
    std::copy_n(values, kept.size, squares.data());
    reduce(Reduction::Sum, {reducerFor(Reduction::Sum, reducer_.input), Term::Deviation, centers_},
           origin, kept);
    for (Index i = 0; i < kept.size; ++i) {
      const double excess = isFlat(i, squares[i]) ? values[i] / count * values[i] : 0;
      values[i] = std::max(squares[i] - excess, 0.0);
    }
  }

  DType finishMean(Index size) {
    if (reducer_.total == DType::Int32 && out_.dtype() != DType::Float64) {
      divideShortSums(totals_, size, count_);
      return DType::Float32;
    }
    if (isFloat(reducer_.total) || isFloat(out_.dtype())) {
      if (!isFloat(reducer_.total)) {
        convertRow(DType::Float64, totals_.extraBytes, reducer_.total, totals_.valueBytes, 1, size);
        std::memcpy(totals_.valueBytes, totals_.extraBytes, size * sizeof(double));
      }
      divide(size, static_cast<double>(count_));
      return DType::Float64;
    }
    auto* const sums = totals_.values<int64_t>();
    const bool isUnsigned = isUnsignedInteger(x_.dtype());
    for (Index i = 0; i < size; ++i) {
      sums[i] = isUnsigned ? static_cast<uint64_t>(sums[i]) / count_ : sums[i] / count_;
    }
    return DType::Int64;
  }

  void divide(Index size, double divisor) {
    auto* const values = totals_.values<double>();
    if (out_.dtype() == DType::Float32) {
      // The reciprocal's error is lost in rounding to float32.
      const double factor = 1 / divisor;
      for (Index i = 0; i < size; ++i) values[i] *= factor;
    } else {
      for (Index i = 0; i < size; ++i) values[i] /= divisor;
    }
  }

  void store(std::byte* target, Run run, DType dtype) {
    const std::byte* const results = locates() ? totals_.extraBytes : totals_.valueBytes;
    const bool isContiguous = run.stride == 1 || run.size == 1;
    convertRow(out_.dtype(), isContiguous ? target : centers_, dtype, results, 1, run.size);
    if (isContiguous) return;
    visitWidth(out_.itemSize(), [&]<class T>() {
      for (Index i = 0; i < run.size; ++i) {
        reinterpret_cast<T*>(target)[i * run.stride] = reinterpret_cast<const T*>(centers_)[i];
      }
    });
  }

  const Tensor& out_;
  const Tensor& x_;
  Reduction reduction_;
  ReduceRecipe recipe_;
  /// Of the elements behind each output.
  Index count_;
  double correction_;
  const TileReducer& tiles_;
  Index pieces_;
  const Reducer& reducer_;
  Totals totals_;
  alignas(16) std::byte centers_[Totals::kCapacity * 8];
};

/// A tile or a piece has at least this many elements, if the tensor has.
constexpr Index kLeastReducedAtOnce = 1 << 16;

/// Tiles and pieces decide the order of a sum, so they depend on sizes alone, never on threads.
void reduceByTiles(const Tensor& out, const Tensor& x, AxisSet axes, Reduction reduction,
                   double correction) {
  const TileReducer tiles(x, axes, reduction >= Reduction::ArgMax);
  Walk walk(out.shape(), {&x, &out});
  walk.orderBy(0);
  walk.collapse();
  const Walk::Axis axis = takeKernelAxis(walk, ceilDiv<Index>(256, tiles.run().size));
  const Index terms = std::max<Index>(x.size() / out.size(), 1);
  // Columns stream best in wide tiles. Long rows need only enough to make a long stream.
  const bool hasLongRows = tiles.run().size >= 64 && isDenser(tiles.run().stride, axis.stride[0]);
  const Index most =
      hasLongRows ? ceilDiv(kLeastReducedAtOnce, tiles.run().size) : Totals::kCapacity;
  // Tiles are equal, so that the last one is not a sliver.
  const Index grain = hasLongRows ? 1 : 64;
  const Index tile = ceilDiv(ceilDiv(axis.size, ceilDiv(axis.size, most)), grain) * grain;
  const Index inLine = ceilDiv(axis.size, tile);
  const Index count = inLine * walk.size();
  const int64_t elements = int64_t{terms} * std::min(tile, axis.size);
  const auto pieces = static_cast<Index>(
      std::max<int64_t>(1, std::min<int64_t>({TileReducer::kMaxPieces / count,
                                              elements / kLeastReducedAtOnce, terms / 256})));
  const auto computeTiles = [&](Index begin, Index end, int) {
    ReduceJob job(out, x, tiles, reduction, correction, pieces);
    walk.forEach(begin / inLine, ceilDiv(end, inLine), [&](const Walk::Pointers& at) {
      for (Index i = begin % inLine; i < inLine && begin < end; ++i, ++begin) {
        job.run(at, axis, i * tile, std::min(tile, axis.size - i * tile));
      }
    });
  };
  // Threads share the pieces where there are more of those than tiles.
  parallelFor(count, pieces > count ? 0 : elements * x.itemSize(), computeTiles);
}

}  // namespace

void reduceInto(const Tensor& out, const Tensor& x, AxisSet axes, Reduction reduction,
                double correction) {
  if (out.size() == 0) return;
  Tensor source = x;
  Tensor target = out;
  // The loops read forwards, but positions depend on the direction.
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (x.stride(axis) >= 0 || (axes[axis] && reduction >= Reduction::ArgMax)) continue;
    source = reversedAlong(source, axis);
    target = reversedAlong(target, axis);
  }
  // The largest magnitude among no elements is 0, like every other norm.
  if (reduction == Reduction::MaxAbs && x.size() == 0) reduction = Reduction::L1;
  // These need no conversion of bytes to 0 or 1 before the end.
  const bool testsBytes = reduction >= Reduction::Max && reduction <= Reduction::All;
  if (testsBytes && out.dtype() == DType::Bool && x.itemSize() == 1) {
    source = source.reinterpreted(DType::UInt8);
  }
  reduceByTiles(target, source, axes, reduction, correction);
}

}  // namespace stridewise::kernels
