#include "ops/conv/pool.h"

#include "kernels/conv/pool.h"

namespace stridewise {
namespace {

/// As ONNX Runtime counts them. It rounds towards zero, so a window that overhangs a short image by
/// less than a stride counts, and `SAME_*` pads as if there were no dilations.
Dim poolPositions(const SlidingWindow& window, size_t axis, const Dim& input) {
  const int64_t stride = window.stride(axis);
  const int64_t kernel = window.kernelShape[axis];
  const int64_t span = window.checkedExtent(axis, kernel).value();
  if (window.padsToSame() && span == kernel) return ceilDiv(input, stride);
  const int64_t padding = window.padBegin(axis) + window.padEnd(axis);
  const Dim slack = window.padsToSame() ? (ceilDiv(input, stride) - 1) * stride + (kernel - span)
                                        : input + (padding - span);
  Dim count = (window.ceilMode ? ceilDiv(slack, stride) : floorDiv(slack, stride)) + 1;
  if (window.ceilMode && !window.padsToSame() && window.padEnd(axis) + stride > span) {
    // No window may start in the padding after the image.
    count = minDim(count, ceilDiv(input + window.padBegin(axis), stride));
  }
  if (!window.ceilMode && stride > 1 && span > padding + 1) {
    const bool alwaysStarts = !window.padsToSame() && span <= padding + stride;
    count = maxDim(count, alwaysStarts ? 1 : minDim(ceilDiv(slack, stride) + 1, 1));
  }
  if (alwaysLess(count, 0) || input.is(0)) window.refuseFit(axis, input, span);
  return count;
}

Type pooledType(const SlidingWindow& window, const Type& x) {
  if (window.kernelShape.empty()) fail(ErrorCode::Value, "kernel_shape is required");
  const size_t rank = x.ranked ? x.rank() : window.kernelShape.size() + 2;
  window.check(rank);
  Type result = x.ranked ? x : Type::ofRank(x.dtype, rank);
  for (size_t axis = 0; axis + 2 < rank; ++axis) {
    result.dims[axis + 2] = poolPositions(window, axis, result.dims[axis + 2]);
  }
  return result;
}

/// With the padding of `SAME_*` spelled out. It is negative where the windows leave a margin.
SlidingWindow withListedPads(SlidingWindow window, const Extents& image) {
  if (!window.padsToSame()) return window;
  const size_t rank = window.kernelShape.size();
  window.pads = Ints(2 * rank);
  for (size_t axis = 0; axis < rank; ++axis) {
    const int64_t padding = window.samePadding(axis, image[axis + 2], window.kernelShape[axis]);
    window.pads[axis] = window.leadingShare(padding);
    window.pads[rank + axis] = padding - window.pads[axis];
  }
  window.autoPad = AutoPad::NotSet;
  return window;
}

/// Calls `pool(window, input, output)` with pointers to channels-last floats or doubles.
template <class Pool>
void runPool(const SlidingWindow& sliding, const Tensor& x, Outputs& out, const Pool& pool) {
  const DType dtype = x.dtype() == DType::Float64 ? DType::Float64 : DType::Float32;
  const Tensor result = emptyChannelsLast(dtype, out.shape());
  if (result.size() > 0) {
    Extents kernel;
    for (const int64_t size : sliding.kernelShape) kernel.push_back(static_cast<Index>(size));
    const kernels::Window window =
        withListedPads(sliding, x.shape()).over(x.shape(), kernel, result.shape());
    const Tensor image = channelsLast(x, dtype);
    if (dtype == DType::Float32) {
      pool(window, image.data<float>(), result.data<float>());
    } else {
      pool(window, image.data<double>(), result.data<double>());
    }
  }
  setImageOutput(out, 0, result);
}

int64_t columnMajorPixel(const kernels::Window& window, int64_t pixel) {
  int64_t reversed = 0;
  for (size_t i = window.axes.size(); i-- > 0;) {
    reversed = reversed * window.axes[i].input + pixel % window.axes[i].input;
    pixel /= window.axes[i].input;
  }
  return reversed;
}

/// Turns channels-last pixel numbers into positions in the flattened input.
void flattenPoolIndices(const kernels::Window& window, bool columnMajor, const Tensor& indices) {
  const Index perImage = window.positions() * window.channels;
  for (Index i = 0; i < indices.size(); ++i) {
    int64_t& index = indices.data<int64_t>()[i];
    if (index < 0) continue;
    if (columnMajor) index = columnMajorPixel(window, index);
    index += int64_t{i / perImage * window.channels + i % window.channels} * window.inputPixels();
  }
}

}  // namespace

Types MaxPool::infer(Operands in) const {
  if (in[0].dtype != DType::Int8 && in[0].dtype != DType::UInt8 && !isFloat(in[0].dtype)) {
    fail(ErrorCode::DType, "the input must be int8, uint8 or a float, not ", in[0].dtype);
  }
  Types types{pooledType(window, in[0])};
  if (givesIndices) types.push_back(types[0].withDType(DType::Int64));
  return types;
}

void MaxPool::run(Inputs in, Outputs& out) const {
  const Tensor indices = givesIndices ? emptyChannelsLast(DType::Int64, out.shape()) : Tensor();
  runPool(window, in[0], out, [&](const kernels::Window& geometry, auto* input, auto* output) {
    if (givesIndices) {
      kernels::maxPoolWithPixels(geometry, input, output, indices.data<int64_t>());
      flattenPoolIndices(geometry, columnMajor, indices);
    } else {
      kernels::maxPool(geometry, input, output);
    }
  });
  if (givesIndices) setImageOutput(out, 1, indices);
}

Types AveragePool::infer(Operands in) const {
  requireFloat(in[0], "the input");
  return {pooledType(window, in[0])};
}

void AveragePool::run(Inputs in, Outputs& out) const {
  runPool(window, in[0], out, [&](kernels::Window geometry, auto* input, auto* output) {
    for (kernels::WindowAxis& axis : geometry.axes) {
      if (divisor == Divisor::Window) axis.padEnd = (axis.kernel - 1) * axis.dilation;
    }
    kernels::averagePool(geometry, divisor != Divisor::Image, input, output);
  });
}

}  // namespace stridewise
