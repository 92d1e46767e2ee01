#include "ops/norm/normalization.h"

#include "kernels/norm/normalization.h"
#include "kernels/norm/rms_rows.h"
#include "shape/axes.h"

namespace stridewise {
namespace {

Type normalizedType(const Type& x, int64_t axis) {
  if (x.ranked) normalizeAxis(axis, x.rank());
  return x.withDType(floatFor(x.dtype));
}

kernels::AxisRange lineAxes(const Tensor& x, int64_t axis, bool toEnd) {
  const size_t first = normalizeAxis(axis, x.rank());
  return {first, toEnd ? x.rank() : first + 1};
}

/// Only x may give up its memory, since the other inputs are read throughout.
const Tensor& allocateLike(const Tensor& x, Outputs& out) {
  return out.allocateElementwise(std::array{&x});
}

void standardize(const LayerNormalization& op, bool centers, Inputs in, Outputs& out) {
  const auto input = [&](size_t i) { return in.has(i) ? in[i] : Tensor(); };
  const auto statistic = [&](size_t i) { return op.givesStatistics ? out.allocate(i) : Tensor(); };
  const kernels::Standardization parameters{op.epsilon,   input(1),     input(2),
                                            statistic(1), statistic(2), centers};
  kernels::standardizeInto(allocateLike(in[0], out), in[0], lineAxes(in[0], op.axis, true),
                           parameters);
}

}  // namespace

Types Softmax::infer(Operands in) const { return {normalizedType(in[0], axis)}; }

void Softmax::run(Inputs in, Outputs& out) const {
  const auto kernel = log ? kernels::logSoftmaxInto : kernels::softmaxInto;
  kernel(allocateLike(in[0], out), in[0], lineAxes(in[0], axis, flattens));
}

Types Normalize::infer(Operands in) const { return {normalizedType(in[0], axis)}; }

void Normalize::run(Inputs in, Outputs& out) const {
  kernels::normalizeInto(allocateLike(in[0], out), in[0], lineAxes(in[0], axis, false));
}

Types LayerNormalization::infer(Operands in) const {
  const Type result = normalizedType(in[0], axis);
  for (size_t i = 1; i <= 2; ++i) {
    if (in.has(i)) checkBroadcastsTo(in[i], result);
  }
  if (!givesStatistics) return {result};
  Type statistic = result.withDType(DType::Float32);
  if (statistic.ranked) {
    std::fill(statistic.dims.begin() + normalizeAxis(axis, result.rank()), statistic.dims.end(), 1);
  }
  return {result, statistic, statistic};
}

void LayerNormalization::run(Inputs in, Outputs& out) const { standardize(*this, true, in, out); }

void RmsNormalization::run(Inputs in, Outputs& out) const {
  const Tensor& x = in[0];
  const auto isPlain = [](const Tensor& t) {
    return t.dtype() == DType::Float32 && t.isContiguous();
  };
  const Index length = x.shape().back();
  if (layer.givesStatistics || !in.has(1) || in.has(2) || x.size() == 0 || !isPlain(x) ||
      !isPlain(in[1]) || in[1].shape() != Extents{length} || !kernels::suitsRmsRows(length) ||
      normalizeAxis(layer.axis, x.rank()) != x.rank() - 1) {
    return standardize(layer, false, in, out);
  }
  kernels::normalizeRowsByRms(x.data<float>(), x.size() / length, length, in[1].data<float>(),
                              layer.epsilon, allocateLike(x, out).data<float>());
}

}  // namespace stridewise
