#include "ops/image/grid_sample.h"

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "ops/conv/sliding_window.h"
#include "ops/layout/reshape.h"

namespace stridewise {

Types GridSample::infer(Operands in) {
  const Type& x = in[0];
  const Type& grid = in[1];
  requireFloat(x, "the input");
  requireFloat(grid, "the grid");
  if (x.ranked) SlidingWindow().check(x.rank());
  if (!grid.ranked) return {Type::unranked(x.dtype)};
  const bool fits = grid.rank() >= 2 &&
                    (!x.ranked || (mergeDim(x.dims[0], grid.dims[0]) &&
                                   mergeDim(grid.dims.back(), static_cast<int64_t>(x.rank() - 2))));
  if (!fits) {
    fail(ErrorCode::Shape, "the grid ", grid.dims, " must start with the batch of ", x,
         ", and end with its number of spatial axes");
  }
  Type result{x.dtype, {grid.dims.begin(), grid.dims.end() - 1}};
  result.dims.insertAt(1, x.ranked ? x.dims[1] : Dim::unknown());
  return {result};
}

void GridSample::run(Inputs in, Outputs& out) const {
  const Tensor& x = in[0];
  const Extents shape = out.shape();
  if (x.size() == 0 || in[1].size() == 0) {
    out.set(0, Tensor::zeros(out.dtype(), shape));
    return;
  }
  const DType dtype = promote(out.dtype(), DType::Float32);
  const Index points = in[1].size() / in[1].shape().back();
  // Vectors run along the channels, which is worth a copy of the image only if much of it is read.
  const bool copies = x.dim(1) >= 4 && x.stride(1) != 1 && points >= x.size() / x.dim(1) / 4;
  const Tensor images = copies ? channelsLast(x, dtype) : kernels::converted(x, dtype);
  const Tensor result =
      images.stride(1) == 1 ? emptyChannelsLast(dtype, shape) : Tensor::empty(dtype, shape);
  kernels::sampleGrid(reshaped(result, {shape[0], shape[1], points / shape[0]}), images,
                      kernels::contiguous(kernels::converted(in[1], dtype)), {mode, padding, span});
  if (images.stride(1) == 1) {
    setImageOutput(out, 0, result);
  } else {
    out.set(0, kernels::converted(result, out.dtype()));
  }
}

}  // namespace stridewise
