#include "ops/attention/cache.h"

#include "kernels/copy/copy.h"
#include "ops/layout/append.h"
#include "shape/axes.h"

namespace stridewise {

Types TensorScatter::infer(Operands in) const {
  Type cache = in[kCache];
  Type update = in[kUpdate];
  requireDType(update, cache.dtype, "the update");
  if (!cache.ranked) return {cache};
  const size_t along = normalizeAxis(axis, cache.rank());
  if (along == 0) fail(ErrorCode::Shape, "axis ", axis, " is the batch");
  requireRank(update, cache.rank(), "the update");
  if (update.ranked) update.dims[along] = cache.dims[along];
  cache = mergeShapes(cache, update);
  if (in.has(kPositions)) {
    requireInteger(in[kPositions], "the positions");
    if (!mergeDim(in[kPositions].elementCount(), cache.dims[0])) {
      fail(ErrorCode::Shape, "a batch of ", cache.dims[0], " needs as many positions, not ",
           in[kPositions].elementCount());
    }
  }
  if (in.has(kLength)) {
    requireOneElement(in[kLength], "the total length");
    const std::optional<Dims> length = in[kLength].symbolicInts("the total length");
    cache.dims[along] = maxDim(cache.dims[along], length ? length->front() : Dim::unknown());
  }
  return {cache};
}

void TensorScatter::run(Inputs in, Outputs& out) const {
  const Tensor& cache = in[kCache];
  const Tensor& update = in[kUpdate];
  const Extents shape = out.shape();
  const size_t along = normalizeAxis(axis, shape.size());
  const Index length = shape[along];
  const Index count = update.dim(along);
  Ints positions =
      in.has(kPositions) ? intsOf(in[kPositions]) : Ints(static_cast<size_t>(shape[0]));
  for (int64_t& position : positions) {
    if (circular && position >= 0) position %= std::max<Index>(length, 1);
    if (position < 0 || position > cache.dim(along) || count > length - (circular ? 0 : position)) {
      fail(ErrorCode::Index, "cannot write ", count, " of ", length, " positions from ", position,
           " on, after a cache of ", cache.dim(along));
    }
  }

  const bool truncates = in.has(kLength);
  const Index past = cache.dim(along);
  if (length == past + count && std::ranges::count(positions, past) == shape[0] &&
      appendInPlace(cache, update, along, out)) {
    return;
  }
  const Tensor& result = out.set(0, truncates ? Tensor::zeros(out.dtype(), shape)
                                    : out.mayOverwrite(in, kCache) ? cache
                                                                   : kernels::copyOf(cache));
  for (Index item = 0; item < shape[0]; ++item) {
    const auto copy = [&](Index to, const Tensor& source, Index from, Index size) {
      kernels::copyInto(result.narrowed(0, item, 1).narrowed(along, to, size),
                        source.narrowed(0, item, 1).narrowed(along, from, size));
    };
    const auto position = static_cast<Index>(positions[static_cast<size_t>(item)]);
    const Index beforeEnd = std::min(count, length - position);
    if (truncates) copy(0, cache, 0, position);
    copy(position, update, 0, beforeEnd);
    copy(0, update, beforeEnd, count - beforeEnd);
  }
}

}  // namespace stridewise
