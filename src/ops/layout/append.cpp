#include "ops/layout/append.h"

#include "kernels/copy/copy.h"
#include "shape/axes.h"

namespace stridewise {
namespace {

/// All of the storage of `past`, if that is growing along `axis`; else no tensor.
Tensor wholeCapacity(const Tensor& past, size_t axis) {
  if (!isGrowing(past) || past.bytes() != past.storage().data()) return {};
  Extents shape = past.shape();
  shape[axis] =
      static_cast<Index>(past.storage().bytes() / (past.storage().usedBytes() / past.dim(axis)));
  const Tensor whole = past.view(shape, past.strides());
  return whole.isContiguous() ? whole : Tensor();
}

}  // namespace

bool appendInPlace(const Tensor& past, const Tensor& fresh, size_t axis, Outputs& out) {
  if (!out.allowsAnyLayout() || past.size() == 0 || fresh.size() == 0 ||
      past.dtype() != fresh.dtype() || fresh.dim(axis) > past.dim(axis)) {
    return false;
  }
  Extents shape = out.shape();
  const Index length = shape[axis];
  Tensor whole = wholeCapacity(past, axis);
  if (!whole || whole.dim(axis) < length) {
    // Growing by a share keeps the copies to a few for each element.
    const int64_t most = kMaxElements / (past.size() / past.dim(axis));
    shape[axis] = static_cast<Index>(std::min(int64_t{length} + length / 2, most));
    whole = Tensor::empty(past.dtype(), shape);
    kernels::copyInto(whole.narrowed(axis, 0, past.dim(axis)), past);
  }
  kernels::copyInto(whole.narrowed(axis, past.dim(axis), fresh.dim(axis)), fresh);
  const Tensor& result = out.set(0, whole.narrowed(axis, 0, length));
  result.storage().setUsedBytes(static_cast<size_t>(result.size()) * result.itemSize());
  return true;
}

void Append::run(Inputs in, Outputs& out) const {
  if (!appendInPlace(in[0], in[1], normalizeAxis(concat.axis, in[0].rank()), out))
    concat.run(in, out);
}

}  // namespace stridewise
