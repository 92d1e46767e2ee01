#include "ops/conv/pool.h"

#include "kernels/conv/pool.h"

namespace stridewise {
namespace {

Type pooledType(const SlidingWindow& window, const Type& x) {
  if (window.kernelShape.empty()) fail(ErrorCode::Value, "kernel_shape is required");
  const size_t rank = x.ranked ? x.rank() : window.kernelShape.size() + 2;
  window.check(rank);
  Type result = x.ranked ? x : Type::ofRank(x.dtype, rank);
  for (size_t axis = 0; axis + 2 < rank; ++axis) {
    result.dims[axis + 2] = window.positions(axis, result.dims[axis + 2], window.kernelShape[axis]);
  }
  return result;
}

/// Calls `pool(window, input, output)` with pointers to channels-last floats or doubles.
template <class Pool>
void runPool(const SlidingWindow& sliding, const Tensor& x, Outputs& out, const Pool& pool) {
  const DType dtype = x.dtype() == DType::Float64 ? DType::Float64 : DType::Float32;
  const Tensor result = emptyChannelsLast(dtype, out.shape());
  if (result.size() > 0) {
    Extents kernel;
    for (const int64_t size : sliding.kernelShape) kernel.push_back(static_cast<Index>(size));
    const kernels::Window window = sliding.over(x.shape(), kernel, result.shape());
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
  runPool(window, in[0], out, [&](const kernels::Window& geometry, auto* input, auto* output) {
    kernels::averagePool(geometry, countsPadding, input, output);
  });
}

}  // namespace stridewise
