#include "ops/layout/unfold.h"

#include "shape/axes.h"

namespace stridewise {

Types Unfold::infer(Operands in) const {
  Type result = in[0];
  if (size < 0 || step < 1) fail(ErrorCode::Value, "a window of ", size, " cannot step by ", step);
  if (!result.ranked) return {result};
  Dim& length = result.dims[normalizeAxis(axis, result.rank())];
  if (alwaysLess(length, size)) {
    fail(ErrorCode::Shape, "a window of ", size, " does not fit axis ", axis, " of ", in[0]);
  }
  length = floorDiv(length - size, step) + 1;
  result.dims.push_back(size);
  return {result};
}

void Unfold::run(Inputs in, Outputs& out) const {
  const Tensor& x = in[0];
  const size_t along = normalizeAxis(axis, x.rank());
  const Extents shape = out.shape();
  Extents strides = x.strides();
  strides.push_back(x.stride(along));
  // A step that is never taken may be too large to be a stride.
  if (shape[along] > 1) strides[along] *= static_cast<Index>(step);
  out.set(0, x.view(shape, strides));
}

}  // namespace stridewise
