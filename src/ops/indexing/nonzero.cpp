#include "ops/indexing/nonzero.h"

#include "kernels/copy/convert.h"
#include "kernels/indexing/mask.h"
#include "ops/core/eager.h"
#include "ops/indexing/gather.h"
#include "ops/layout/reshape.h"
#include "shape/axes.h"

namespace stridewise {
namespace {

Dim trueCountOf(const Operand& mask, int64_t most = kMaxElements) {
  if (mask.value != nullptr) return kernels::countTrue(*mask.value);
  return Dim::bounded(0, std::min({mask.elementCount().bounds().max, most, kMaxElements}));
}

Tensor trueCoordinates(const Tensor& mask, size_t axis, Index count) {
  Extents weights(mask.rank());
  weights[axis] = 1;
  Tensor coordinates = Tensor::empty(DType::Int32, {count});
  kernels::weighTruePositions(coordinates, mask, weights);
  return coordinates;
}

}  // namespace

Types NonZero::infer(Operands in) const {
  const Operand& x = in[0];
  const Dim count = trueCountOf(x);
  if (!perAxis) {
    const Dim rank = x.ranked ? static_cast<int64_t>(x.rank()) : Dim::bounded(0, kMaxRank);
    return {{DType::Int64, {rank, count}}};
  }
  if (x.rank() == 0) fail(ErrorCode::Shape, "needs a known rank of at least 1, not ", Type(x));
  return Types(x.rank(), {DType::Int32, {count}});
}

void NonZero::run(Inputs in, Outputs& out) const {
  const Tensor& x = in[0];
  const Index count = kernels::countTrue(x);
  const Tensor matrix =
      perAxis ? Tensor() : out.set(0, Tensor::empty(DType::Int64, {Index(x.rank()), count}));
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    Tensor coordinates = trueCoordinates(x, axis, count);
    if (perAxis) {
      out.set(axis, std::move(coordinates));
    } else {
      kernels::convertInto(matrix.narrowed(0, static_cast<Index>(axis), 1), coordinates);
    }
  }
}

Types Compress::infer(Operands in) const {
  const Type& x = in[0];
  requireDType(in[1], DType::Bool, "the condition");
  requireRank(in[1], 1, "the condition");
  if (axis && !x.ranked) return {x};
  Type result = axis ? x : Type{x.dtype, {x.elementCount()}};
  Dim& size = result.dims[normalizeAxis(axis.value_or(0), result.rank())];
  size = trueCountOf(in[1], size.bounds().max);
  return {result};
}

void Compress::run(Inputs in, Outputs& out) const {
  const Tensor x = axis ? in[0] : reshaped(in[0], {in[0].size()});
  const Tensor positions = trueCoordinates(in[1], 0, kernels::countTrue(in[1]));
  out.set(0, evaluate(Gather{axis.value_or(0)}, {x, positions}));
}

}  // namespace stridewise
