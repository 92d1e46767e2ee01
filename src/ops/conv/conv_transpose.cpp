#include "kernels/conv/conv.h"
#include "kernels/copy/convert.h"
#include "kernels/matmul/gemm.h"
#include "ops/conv/conv.h"
#include "ops/conv/conv_operands.h"
#include "ops/matmul/matrix_operands.h"

namespace stridewise {
namespace {

/// The length that the windows cover along a spatial axis, before any padding is taken off.
Dim transposedReach(const ConvTranspose& op, size_t axis, const Dim& input, const Dim& kernel) {
  return (input - 1) * op.window.stride(axis) + op.window.extent(axis, kernel) +
         (op.outputPadding.empty() ? 0 : op.outputPadding[axis]);
}

Dim transposedSize(const ConvTranspose& op, size_t axis, const Dim& input, const Dim& kernel) {
  if (op.window.padsToSame()) {
    return minDim(input * op.window.stride(axis), transposedReach(op, axis, input, kernel));
  }
  const int64_t padding = op.window.padBegin(axis) + op.window.padEnd(axis);
  Dim size = transposedReach(op, axis, input, kernel) - padding;
  if (alwaysLess(size, 0)) {
    fail(ErrorCode::Shape, "axis ", axis + 2, " of the result would have size ", size);
  }
  return size;
}

/// The window of the convolution that maps `result` back to `x`.
kernels::Window transposedWindow(const ConvTranspose& op, const Tensor& x, const Tensor& weights,
                                 const Tensor& result) {
  const SlidingWindow& sliding = op.window;
  kernels::Window window{result.dim(0), result.dim(1)};
  for (size_t i = 0; i + 2 < x.rank(); ++i) {
    int64_t padBegin = sliding.padBegin(i);
    if (!op.outputShape.empty() || sliding.padsToSame()) {
      const int64_t reach = transposedReach(op, i, x.dim(i + 2), weights.dim(i + 2)).value();
      padBegin = sliding.leadingShare(std::max<int64_t>(0, reach - result.dim(i + 2)));
      checkWindowList({padBegin}, 1, 0, "the computed padding");
    }
    window.axes[i] = {result.dim(i + 2),
                      x.dim(i + 2),
                      weights.dim(i + 2),
                      static_cast<Index>(sliding.stride(i)),
                      static_cast<Index>(sliding.dilation(i)),
                      static_cast<Index>(padBegin)};
  }
  return alignedWindow(window, x.rank() - 2);
}

/// Multiplies each pixel by the weights to get a patch, then adds the patches into the result.
template <class T>
void addTransposedPatches(const kernels::Window& window, Index groups, const Tensor& image,
                          const Tensor& weights, const Tensor& result) {
  const Index pixels = window.batch * window.positions();
  const Index channels = weights.dim(0) / groups;
  const Index patch = weights.size() / weights.dim(0);
  const Tensor patches = Tensor::empty(result.dtype(), {pixels, groups, patch});
  for (Index group = 0; group < groups; ++group) {
    kernels::multiplyMatrices<T>(
        {image.data<T>() + group * channels, pixels, channels, groups * channels, 1},
        {weights.data<T>() + group * channels * patch, channels, patch, patch, 1},
        {patches.data<T>() + group * patch, groups * patch});
  }
  kernels::addPatches(window, groups, patches.data<T>(), result.data<T>());
}

}  // namespace

Types ConvTranspose::infer(Operands in) const {
  const ConvOperands operands(in[0], in[1], window, groups);
  Type result = operands.x;
  if (result.ranked) {
    checkWindowList(outputPadding, result.rank() - 2, 0, "output_padding");
    // ONNX Runtime also takes the whole shape, and reads only its spatial sizes.
    const size_t skipped = outputShape.size() == result.rank() ? 0 : 2;
    if (!outputShape.empty()) {
      const Ints spatial(outputShape.begin() + (2 - skipped), outputShape.end());
      checkWindowList(spatial, result.rank() - 2, 0, "output_shape");
    }
    operands.checkChannels(operands.weights.dims[0], groups);
    result.dims[1] = operands.weights.dims[1] * groups;
    for (size_t axis = 2; axis < result.rank(); ++axis) {
      result.dims[axis] = !outputShape.empty() ? outputShape[axis - skipped]
                                               : transposedSize(*this, axis - 2, result.dims[axis],
                                                                operands.weights.dims[axis]);
    }
  }
  checkConvBias(in, result);
  return {result};
}

void ConvTranspose::run(Inputs in, Outputs& out) const {
  const DType dtype = productDType(out.dtype());
  const Tensor result = biasImage(in, dtype, out.shape());
  if (result.size() > 0 && in[0].size() > 0) {
    const auto add =
        dtype == DType::Float32 ? addTransposedPatches<float> : addTransposedPatches<double>;
    add(transposedWindow(*this, in[0], in[1], result), static_cast<Index>(groups),
        channelsLast(in[0], dtype), channelsLast(in[1], dtype), result);
  }
  setImageOutput(out, 0, result);
}

}  // namespace stridewise
