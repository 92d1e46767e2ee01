#include "ops/image/grid_sample.h"

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "ops/conv/sliding_window.h"
#include "ops/layout/shared_layout.h"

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
  const DType dtype = promote(out.dtype(), DType::Float32);
  const Tensor result = emptyChannelsLast(dtype, out.shape());
  if (in[0].size() == 0) {
    kernels::convertInto(result, Tensor::scalar(0.0F));
  } else if (result.size() > 0) {
    kernels::sampleGrid(
        result, channelsLast(in[0], dtype).permuted(channelsLastOrder(in[0].rank())),
        kernels::contiguous(kernels::converted(in[1], dtype)), {mode, padding, span});
  }
  setImageOutput(out, 0, result);
}

}  // namespace stridewise
