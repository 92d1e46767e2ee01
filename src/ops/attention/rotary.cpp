#include "ops/attention/rotary.h"

#include "kernels/attention/rotary.h"
#include "kernels/copy/convert.h"
#include "ops/attention/heads.h"

namespace stridewise {
namespace {

Dim rotatedWidth(const RotaryEmbedding& op, const Dim& depth, const Dim& columns) {
  if (!op.width) return columns * 2;
  return *op.width != 0 ? *op.width : depth;
}

}  // namespace

Types RotaryEmbedding::infer(Operands in) const {
  if (hasAnglePerElement)
    return {broadcastShapes(broadcastShapes(in[kX], in[kCosines]), in[kSines])};
  const Type x = ofHeads(in[kX], "the input");
  requireNarrowFloat(x);
  requireFloat(in[kCosines], "the cosines");
  requireFloat(in[kSines], "the sines");
  Type angles = mergeShapes(in[kCosines], in[kSines]);
  if (in.has(kPositions)) {
    requireRank(angles, 2, "a table of angles");
    requireInteger(in[kPositions], "the positions");
    const Type& positions = in[kPositions];
    checkBroadcastsTo(
        positions, {x.dtype, positions.rank() < 2 ? Dims{x.dims[0]} : Dims{x.dims[0], x.dims[2]}});
  }
  if (!angles.ranked) return {x};
  const Dim columns = angles.rank() > 0 ? std::exchange(angles.dims.back(), 1) : 0;
  if (!in.has(kPositions)) checkBroadcastsTo(angles, x);
  const Dim turned = rotatedWidth(*this, x.dims[3], columns);
  if (alwaysLess(x.dims[3], turned) || alwaysLess(columns * 2, turned) ||
      (turned.isKnown() && (turned.value() < 0 || turned.value() % 2 != 0)) || angles.rank() == 0) {
    fail(ErrorCode::Shape, "cannot turn ", turned, " of each head's ", x.dims[3], " elements by ",
         columns, " angles");
  }
  return {x};
}

void RotaryEmbedding::run(Inputs in, Outputs& out) const {
  const Tensor x = contiguousRows(in[kX], DType::Float32).broadcastTo(out.shape());
  const Index depth = x.dim(3);
  const Index columns = in[kCosines].shape().back();
  const auto pairs = static_cast<Index>(rotatedWidth(*this, depth, columns).value() / 2);
  const kernels::RowRotation rotation{pairs, hasAnglePerElement ? pairs : 0, interleaved};
  const Tensor result = Tensor::empty(DType::Float32, x.shape());

  // Of a table, only the rows that are used are converted.
  const Extents rows{x.dim(0), in.has(kPositions) ? 1 : x.dim(1), x.dim(2), columns};
  const auto anglesOf = [&](const Tensor& given) {
    if (!in.has(kPositions)) return contiguousRows(given, DType::Float32).broadcastTo(rows);
    const Tensor picked = Tensor::empty(DType::Float32, rows);
    const bool counts = in[kPositions].rank() < 2;
    const Ints positions =
        intsOf(in[kPositions].broadcastTo(counts ? Extents{rows[0]} : Extents{rows[0], rows[2]}));
    for (Index i = 0; result.size() > 0 && i < rows[0] * rows[2]; ++i) {
      const int64_t first = positions[counts ? i / rows[2] : i];
      const int64_t position = first + (counts && first < given.dim(0) ? i % rows[2] : 0);
      if (position < 0 || position >= given.dim(0)) {
        fail(ErrorCode::Index, "position ", position, " is outside the table of ", given.dim(0));
      }
      kernels::convertRow(
          DType::Float32, picked.data<float>() + i * columns, given.dtype(),
          advanceBytes(given.bytes(), static_cast<Index>(position) * given.stride(0),
                       given.itemSize()),
          given.stride(1), columns);
    }
    return picked.broadcastTo({rows[0], x.dim(1), rows[2], columns});
  };
  const Tensor cosines = anglesOf(in[kCosines]);
  const Tensor sines = anglesOf(in[kSines]);
  for (Index row = 0; row * depth < result.size(); ++row) {
    const auto rowOf = [&](const Tensor& all) {
      const Index head = row / x.dim(2);
      return headRow(all, head / x.dim(1), head % x.dim(1), row % x.dim(2));
    };
    const float* const source = rowOf(x);
    float* const target = result.data<float>() + row * depth;
    rotation.apply(source, rowOf(cosines), rowOf(sines), target);
    std::copy(source + 2 * pairs, source + depth, target + 2 * pairs);
  }
  out.set(0, kernels::converted(result, out.dtype()));
}

}  // namespace stridewise
