#include "kernels/norm/normalization.h"

#include <bitset>
#include <cmath>
#include <span>

#include "kernels/copy/convert.h"
#include "kernels/reduce/reduce_terms.h"
#include "kernels/reduce/reducers.h"
#include "kernels/simd/simd.h"

namespace stridewise::kernels {
namespace {

/// `to = from * scale + shift`, with one pair of coefficients for each row or for each column.
template <class T>
HWY_NOINLINE void scaleAndShiftAs(Plane to, Plane from, const T* scales, const T* shifts,
                                  bool perRow) {
  const Tag<T> d;
  constexpr Index kN = kLanes<T>;
  const Index width = to.inner.size;
  for (Index row = 0; row < to.outer.size; ++row) {
    const T* const source = from.row<T>(row);
    T* const target = to.row<T>(row);
    Index i = 0;
    if (perRow) {
      const auto scale = hn::Set(d, scales[row]);
      const auto shift = hn::Set(d, shifts[row]);
      HWY_UNROLL(4)
      for (; i + kN <= width; i += kN) {
        hn::StoreU(hn::MulAdd(hn::LoadU(d, source + i), scale, shift), d, target + i);
      }
    } else {
      HWY_UNROLL(2)
      for (; i + kN <= width; i += kN) {
        hn::StoreU(hn::MulAdd(hn::LoadU(d, source + i), hn::LoadU(d, scales + i),
                              hn::LoadU(d, shifts + i)),
                   d, target + i);
      }
    }
    HWY_UNROLL(1)
    for (; i < width; ++i)
      target[i] = source[i] * scales[perRow ? row : i] + shifts[perRow ? row : i];
  }
}

Lines floatLines(const Tensor& out, const Tensor& x, AxisRange axes) {
  return {out, x, axes, out.dtype() == DType::Float64 ? DType::Float64 : DType::Float32};
}

/// Of an element, as `parallelFor` counts.
constexpr int64_t kNormalizationCost = 24;

/// The steps that the normalisations share. Each sweeps one block, which stays in the cache.
class LineSteps {
 public:
  explicit LineSteps(const Lines& lines) : lines_(lines) {}

  const Lines& lines() const { return lines_; }
  DType dtype() const { return lines_.dtype(); }
  /// Of the last sum, one for each line.
  std::span<double> sums(const LineBlock& block) {
    return {totals_.values<double>(), static_cast<size_t>(block.lineCount())};
  }

  void reduce(Reduction reduction, const LineBlock& block, const Plane& plane) {
    const Reducer& reducer = reducerFor(reduction, dtype());
    reducer.start(totals_, block.lineCount());
    (block.byRows ? reducer.rows : reducer.columns)(totals_, plane, {});
    reducer.finish(totals_, block.lineCount(), block.lineCount());
  }

  /// Makes the last results, which are of type `total`, the centers of the lines.
  void keepAsCenters(const LineBlock& block, DType total) {
    convertRow(dtype(), centers_, total, totals_.valueBytes, 1, block.lineCount());
  }
  void subtractCenters(const LineBlock& block) {
    computeTerms(Term::Deviation, dtype(), block.to, block.from, {centers_, block.byRows});
  }

  /// A mean carries the rounding of its sum, which shows in a line that varies little beside it.
  /// Given the sums of squares of the deviations in `block.to`, this centers such lines again.
  void refineDeviations(const LineBlock& block) {
    std::bitset<LineBlock::kMaxLines> isFlat;
    const auto length = static_cast<double>(block.length());
    for (Index i = 0; i < block.lineCount(); ++i) {
      const double center = dtype() == DType::Float32 ? reinterpret_cast<float*>(centers_)[i]
                                                      : reinterpret_cast<double*>(centers_)[i];
      isFlat[i] = isFlatLine(center, sums(block)[i], length);
    }
    if (isFlat.none()) return;
    reduce(Reduction::Sum, block, block.to);
    for (Index i = 0; i < block.lineCount(); ++i) {
      sums(block)[i] = isFlat[i] ? sums(block)[i] / length : 0;
    }
    keepAsCenters(block, DType::Float64);
    computeTerms(Term::Deviation, dtype(), block.to, block.to, {centers_, block.byRows});
    reduce(Reduction::SumSquare, block, block.to);
  }

  /// Sums `exp(x - max)`, and leaves the terms in `block.to` unless there is a `scratch`.
  void sumExponentials(const LineBlock& block, std::byte* scratch) {
    reduce(Reduction::Max, block, block.from);
    keepAsCenters(block, dtype());
    if (scratch == nullptr && block.byRows && dtype() == DType::Float32 && block.length() >= 48) {
      for (Index i = 0; i < block.lineCount(); ++i) {
        sums(block)[i] =
            sumExponentialsOfRow(block.to.row<float>(i), block.from.row<float>(i), block.length(),
                                 reinterpret_cast<float*>(centers_)[i]);
      }
      return;
    }
    const Reducer& sum = reducerFor(Reduction::Sum, dtype());
    const Index lines = block.lineCount();
    const Index step = kScratchElements / lines;
    sum.start(totals_, lines);
    for (Index done = 0; done < block.length(); done += std::min(step, block.length() - done)) {
      const auto partOf = [&](const Plane& plane) {
        return block.byRows ? plane.block(0, lines, done, step, itemSize(dtype()))
                            : plane.block(done, step, 0, lines, itemSize(dtype()));
      };
      Plane terms = partOf(block.to);
      if (scratch != nullptr) terms = {scratch, {terms.outer.size, terms.inner.size}, terms.inner};
      computeTerms(Term::Exp, dtype(), terms, partOf(block.from), {centers_, block.byRows});
      (block.byRows ? sum.rows : sum.columns)(totals_, terms, {});
    }
    sum.finish(totals_, lines, lines);
  }

  void scaleAndShift(const Plane& to, const Plane& from, const void* scales, const void* shifts,
                     bool perRow) const {
    if (dtype() == DType::Float32) {
      scaleAndShiftAs(to, from, static_cast<const float*>(scales),
                      static_cast<const float*>(shifts), perRow);
    } else {
      scaleAndShiftAs(to, from, static_cast<const double*>(scales),
                      static_cast<const double*>(shifts), perRow);
    }
  }

  /// Multiplies each line by what is now in `sums`, or with `adds`, adds that.
  void applySums(const LineBlock& block, const Plane& from, bool adds = false) {
    const Index lines = block.lineCount();
    const double neutral = adds ? 1.0 : -0.0;
    convertRow(dtype(), centers_, DType::Float64, totals_.valueBytes, 1, lines);
    convertRow(dtype(), totals_.extraBytes, DType::Float64, &neutral, 0, lines);
    scaleAndShift(block.to, from, adds ? totals_.extraBytes : centers_,
                  adds ? centers_ : totals_.extraBytes, block.byRows);
  }

  static constexpr Index kScratchElements = 8192;

 private:
  Totals totals_;
  alignas(16) std::byte centers_[LineBlock::kMaxLines * 8];
  const Lines& lines_;
};

/// The scale and bias of a standardisation, laid out to match the blocks.
class LineWeights {
 public:
  LineWeights(const Lines& lines, const Extents& shape, AxisRange axes,
              const Standardization& given) {
    for (const Tensor* weights : {&given.scale, &given.bias}) {
      for (size_t axis = 0; *weights && axis < weights->rank(); ++axis) {
        if (weights->dim(axis) == 1) continue;
        (axes.contains(axis + shape.size() - weights->rank()) ? alongLines_ : acrossLines_) = true;
      }
    }
    alongLines_ = alongLines_ || !acrossLines_;
    Extents sizes = shape;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (!(axes.contains(axis) ? alongLines_ : acrossLines_)) sizes[axis] = 1;
    }
    scale_ = lines.arrange(sizes);
    bias_ = lines.arrange(sizes);
    fill(scale_, given.scale, 1);
    fill(bias_, given.bias, -0.0F);
  }

  void apply(const LineSteps& steps, const LineBlock& block) const {
    const auto applyFrom = [&](const Plane& plane, Index position, bool perRow) {
      steps.scaleAndShift(plane, plane, advanceBytes(scale_.bytes(), position, scale_.itemSize()),
                          advanceBytes(bias_.bytes(), position, bias_.itemSize()), perRow);
    };
    if (alongLines_ != acrossLines_) {
      applyFrom(block.to, acrossLines_ ? block.firstLine : 0, acrossLines_ == block.byRows);
      return;
    }
    for (Index i = 0; i < block.to.outer.size; ++i) {
      const Plane row = block.to.block(i, 1, 0, block.to.inner.size, scale_.itemSize());
      applyFrom(row, steps.lines().positionOf(row.origin), false);
    }
  }

 private:
  static void fill(const Tensor& target, const Tensor& weights, float otherwise) {
    convertInto(target, weights ? weights : Tensor::scalar(otherwise));
  }

  bool alongLines_ = false;
  bool acrossLines_ = false;
  Tensor scale_;
  Tensor bias_;
};

}  // namespace

void softmaxInto(const Tensor& out, const Tensor& x, AxisRange axes) {
  if (out.size() == 0) return;
  const Lines lines = floatLines(out, x, axes);
  lines.forEachBlock(kNormalizationCost, [&](const LineBlock& block) {
    LineSteps steps(lines);
    steps.sumExponentials(block, nullptr);
    for (double& sum : steps.sums(block)) sum = 1 / sum;
    steps.applySums(block, block.to);
  });
}

void logSoftmaxInto(const Tensor& out, const Tensor& x, AxisRange axes) {
  if (out.size() == 0) return;
  const Lines lines = floatLines(out, x, axes);
  lines.forEachBlock(kNormalizationCost, [&](const LineBlock& block) {
    LineSteps steps(lines);
    alignas(16) std::byte scratch[LineSteps::kScratchElements * sizeof(double)];
    steps.sumExponentials(block, scratch);
    // Two subtractions, since the logarithm may be far smaller than the maximum.
    steps.subtractCenters(block);
    for (double& sum : steps.sums(block)) sum = -std::log(sum);
    steps.applySums(block, block.to, true);
  });
}

void normalizeInto(const Tensor& out, const Tensor& x, AxisRange axes) {
  if (out.size() == 0) return;
  const Lines lines = floatLines(out, x, axes);
  // The inverse of a subnormal norm would overflow.
  const double largest = lines.dtype() == DType::Float32 ? std::numeric_limits<float>::max()
                                                         : std::numeric_limits<double>::max();
  lines.forEachBlock(kNormalizationCost, [&](const LineBlock& block) {
    LineSteps steps(lines);
    steps.reduce(Reduction::SumSquare, block, block.from);
    for (double& sum : steps.sums(block))
      sum = sum == 0 ? 0 : std::min(1 / std::sqrt(sum), largest);
    steps.applySums(block, block.from);
  });
}

void standardizeInto(const Tensor& out, const Tensor& x, AxisRange axes,
                     const Standardization& parameters) {
  if (out.size() == 0) {
    if (!parameters.mean) return;
    const Tensor nan = Tensor::scalar(std::numeric_limits<float>::quiet_NaN());
    convertInto(parameters.mean, nan);
    convertInto(parameters.inverseDeviation, nan);
    return;
  }
  const Lines lines = floatLines(out, x, axes);
  std::optional<LineWeights> weights;
  if (parameters.scale || parameters.bias) weights.emplace(lines, x.shape(), axes, parameters);
  const Tensor mean = parameters.mean ? lines.arrange(parameters.mean.shape()) : Tensor();
  const Tensor inverse = mean ? lines.arrange(mean.shape()) : Tensor();

  lines.forEachBlock(kNormalizationCost, [&](const LineBlock& block) {
    LineSteps steps(lines);
    const auto record = [&](const Tensor& statistic) {
      if (!statistic) return;
      convertRow(steps.dtype(),
                 advanceBytes(statistic.bytes(), block.firstLine, statistic.itemSize()),
                 DType::Float64, steps.sums(block).data(), 1, block.lineCount());
    };
    const auto length = static_cast<double>(block.length());
    const Plane& deviations = parameters.centers ? block.to : block.from;
    if (parameters.centers) {
      steps.reduce(Reduction::Sum, block, block.from);
      for (double& sum : steps.sums(block)) sum /= length;
      record(mean);
      steps.keepAsCenters(block, DType::Float64);
      steps.subtractCenters(block);
    }
    steps.reduce(Reduction::SumSquare, block, deviations);
    if (parameters.centers) steps.refineDeviations(block);
    for (double& sum : steps.sums(block)) sum = 1 / std::sqrt(sum / length + parameters.epsilon);
    record(inverse);
    steps.applySums(block, deviations);
    if (weights) weights->apply(steps, block);
  });
  if (!mean) return;
  convertInto(parameters.mean, parameters.centers ? mean : Tensor::scalar(0.0F));
  convertInto(parameters.inverseDeviation, inverse);
}

}  // namespace stridewise::kernels
