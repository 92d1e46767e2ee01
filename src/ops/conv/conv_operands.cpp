#include "ops/conv/conv_operands.h"

#include "kernels/copy/convert.h"

namespace stridewise {

ConvOperands::ConvOperands(const Type& input, const Type& filters, const SlidingWindow& window,
                           int64_t groups)
    : x(input), weights(filters) {
  requireFloat(x, "the input");
  requireDType(weights, x.dtype, "the weights");
  checkWindowList({groups}, 1, 1, "group");
  if (!x.ranked && !weights.ranked) return;
  const size_t rank = x.ranked ? x.rank() : weights.rank();
  window.check(rank);
  requireRank(weights, rank, "the weights");
  if (!x.ranked) x = Type::ofRank(x.dtype, rank);
  if (!weights.ranked) weights = Type::ofRank(x.dtype, rank);
  for (size_t axis = 2; axis < rank; ++axis) {
    Dim& size = weights.dims[axis];
    if (size.is(0)) fail(ErrorCode::Shape, "the weights ", filters, " have an empty kernel");
    if (window.kernelShape.empty()) continue;
    if (!mergeDim(size, window.kernelShape[axis - 2])) {
      fail(ErrorCode::Shape, "kernel_shape ", window.kernelShape, " does not match the weights ",
           filters);
    }
    size = window.kernelShape[axis - 2];
  }
}

void ConvOperands::checkChannels(const Dim& expected, int64_t groups) const {
  if (!mergeDim(x.dims[1], expected)) {
    fail(ErrorCode::Shape, "the input ", x, " has ", x.dims[1], " channels, but the weights ",
         weights, " with group ", groups, " take ", expected);
  }
  if (weights.dims[0].isKnown() && weights.dims[0].value() % groups != 0) {
    fail(ErrorCode::Shape, "the weights ", weights, " do not divide into ", groups, " groups");
  }
}

void checkConvBias(Operands in, const Type& result) {
  if (!in.has(2)) return;
  requireDType(in[2], result.dtype, "the bias");
  requireRank(in[2], 1, "the bias");
  if (result.ranked && !mergeDim(in[2].elementCount(), result.dims[1])) {
    fail(ErrorCode::Shape, "the bias ", in[2].dims, " needs a value for each of ", result.dims[1],
         " filters");
  }
}

Tensor biasImage(Inputs in, DType dtype, const Extents& shape) {
  Tensor image = emptyChannelsLast(dtype, shape);
  const Tensor bias = in.has(2) ? in[2] : Tensor::scalar(0.0F);
  Extents strides(shape.size());
  if (in.has(2)) strides[1] = bias.stride(0);
  kernels::convertInto(image, bias.view(shape, strides));
  return image;
}

}  // namespace stridewise
