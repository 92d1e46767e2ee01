#include "ops/conv/conv.h"

#include "kernels/conv/conv.h"
#include "kernels/conv/conv_depthwise.h"
#include "kernels/conv/conv_winograd.h"
#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "ops/conv/conv_operands.h"
#include "ops/layout/reshape.h"
#include "ops/layout/shared_layout.h"
#include "ops/matmul/matrix_operands.h"

namespace stridewise {
namespace {

Type convolvedType(const Conv& conv, Operands in, const Type& filters) {
  const ConvOperands operands(in[0], filters, conv.window, conv.groups);
  Type result = operands.x;
  if (result.ranked) {
    operands.checkChannels(operands.weights.dims[1] * conv.groups, conv.groups);
    result.dims[1] = operands.weights.dims[0];
    for (size_t axis = 2; axis < result.rank(); ++axis) {
      result.dims[axis] =
          conv.window.positions(axis - 2, result.dims[axis], operands.weights.dims[axis]);
    }
  }
  checkConvBias(in, result);
  return result;
}

/// `x` with its channels innermost and its padding written out, which leaves `window` with none.
Tensor paddedImage(const Tensor& x, DType dtype, kernels::Window& window) {
  Extents inner{window.batch, window.channels};
  Type padded = Type::of(dtype, inner);
  for (const kernels::WindowAxis& axis : window.axes) {
    inner.push_back(axis.input);
    padded.dims.push_back(int64_t{axis.input} + axis.padBegin + axis.padEnd);
  }
  const Extents shape = padded.extents();
  if (shape == inner) return channelsLast(x, dtype);
  Tensor image = emptyChannelsLast(dtype, shape);
  kernels::clearPadding(window, image.itemSize(), image.bytes());
  Index origin = 0;
  for (size_t i = 0; i < window.axes.size(); ++i) {
    kernels::WindowAxis& axis = window.axes[i];
    origin += axis.padBegin * image.stride(2 + i);
    axis.input = shape[2 + i];
    axis.padBegin = axis.padEnd = 0;
  }
  kernels::convertInto(image.view(inner, image.strides(), origin), reshaped(x, inner));
  return image;
}

template <class T>
void packFilterGroups(const Tensor& filters, const Tensor& packed) {
  for (Index group = 0; group < filters.dim(0); ++group) {
    const std::byte* origin = advanceBytes(filters.bytes(), group * filters.stride(0), sizeof(T));
    kernels::MatrixPanels<T>(matrixAt<T>(filters, origin).transposed())
        .packInto(packed.data<T>() + group * packed.stride(0));
  }
}

/// The operands of a convolution, in the dtype that it is computed in. Bias and addend may be
/// absent.
struct ConvArguments {
  Tensor x;
  Tensor packed;
  Tensor bias;
  Tensor addend;
};

template <class T>
void convolveDensely(const PackedConv& op, kernels::Window window, const ConvArguments& in,
                     const Tensor& result) {
  const auto groups = static_cast<Index>(op.conv.groups);
  const bool byWinograd =
      std::is_same_v<T, float> && groups == 1 && kernels::winogradPays(window, result.dim(1));
  if (byWinograd) window = kernels::paddedToWinogradTiles(window);
  const Tensor image = paddedImage(in.x, result.dtype(), window);
  const kernels::GemmOutput<T> out{result.data<T>(), result.dim(1), dataOrNull<T>(in.bias),
                                   dataOrNull<T>(in.addend), op.clamp};
  if constexpr (std::is_same_v<T, float>) {
    if (byWinograd &&
        kernels::convolveByWinograd(window, in.packed.data<T>(), image.data<T>(), out)) {
      return;
    }
  }
  kernels::convolve<T>(window, groups, in.packed.data<T>(), image.data<T>(), out);
}

/// `x` as a channels-last float32 image in which each channel comes `times` times.
Tensor withChannelsRepeated(const Tensor& x, Index times) {
  if (times == 1) return channelsLast(x, DType::Float32);
  Extents shape = x.shape();
  Extents strides = x.strides();
  shape.push_back(times);
  strides.push_back(0);
  Permutation order = channelsLastOrder(x.rank());
  order.push_back(x.rank());
  return kernels::contiguous(x.view(shape, strides).permuted(order));
}

void convolveEachChannel(const PackedConv& op, kernels::Window window, const ConvArguments& in,
                         const Tensor& result) {
  const Tensor image = withChannelsRepeated(kernels::converted(in.x, DType::Float32),
                                            result.dim(1) / window.channels);
  window.channels = result.dim(1);
  const Tensor bias = in.bias ? in.bias : Tensor::zeros(DType::Float32, {window.channels});
  kernels::convolveDepthwise(window, {in.packed.data<float>(), bias.data<float>(), op.clamp},
                             image.data<float>(), result.data<float>());
}

void runPackedConv(const PackedConv& op, ConvArguments in, Outputs& out) {
  in.x = op.conv.window.withoutMargin(std::move(in.x), op.weightShape);
  const DType dtype = in.packed.dtype();
  const Tensor result = emptyChannelsLast(dtype, out.shape());
  if (result.size() > 0) {
    const kernels::Window window =
        op.conv.window.over(in.x.shape(), op.weightShape, result.shape());
    if (op.isDepthwise(dtype)) {
      convolveEachChannel(op, window, in, result);
    } else if (dtype == DType::Float32) {
      convolveDensely<float>(op, window, in, result);
    } else {
      convolveDensely<double>(op, window, in, result);
    }
  }
  setImageOutput(out, 0, result);
}

Tensor convBias(Inputs in, DType dtype) {
  return in.has(2) ? kernels::contiguous(kernels::converted(in[2], dtype)) : Tensor();
}

}  // namespace

Types Conv::infer(Operands in) const { return {convolvedType(*this, in, in[1])}; }

void Conv::run(Inputs in, Outputs& out) const {
  if (in[1].size() == 0) {
    setImageOutput(out, 0, biasImage(in, out.dtype(), out.shape()));
    return;
  }
  const DType dtype = productDType(out.dtype());
  const PackedConv packed{*this, in[1].shape()};
  runPackedConv(
      packed, {in[0], packed.pack(kernels::converted(in[1], dtype)), convBias(in, dtype), {}}, out);
}

Types PackedConv::infer(Operands in) const {
  // float16 is computed in float32, so its weights are packed as that.
  const DType dtype = in[0].dtype == DType::Float16 ? DType::Float16 : in[1].dtype;
  const Type result = convolvedType(conv, in, Type::of(dtype, weightShape));
  return {in.has(3) ? mergeShapes(result, in[3]) : result};
}

void PackedConv::run(Inputs in, Outputs& out) const {
  const DType dtype = in[1].dtype();
  runPackedConv(
      *this, {in[0], in[1], convBias(in, dtype), in.has(3) ? channelsLast(in[3], dtype) : Tensor()},
      out);
}

Tensor PackedConv::pack(const Tensor& weights) const {
  const auto groups = static_cast<Index>(conv.groups);
  const Index filters = weights.dim(0) / groups;
  const Index depth = weights.size() / weights.dim(0);
  if (isDepthwise(weights.dtype())) {
    return kernels::copyOf(reshaped(weights, {weights.dim(0), depth}).permuted({1, 0}));
  }
  // A window is read tap by tap, with the channels innermost.
  const Tensor rows = channelsLast(weights, weights.dtype())
                          .view({groups, filters, depth}, {filters * depth, depth, 1});
  const bool isSingle = weights.dtype() == DType::Float32;
  Tensor packed = Tensor::empty(
      weights.dtype(),
      {groups,
       isSingle ? kernels::panelCount<float>(filters) : kernels::panelCount<double>(filters), depth,
       isSingle ? kernels::kPanelWidth<float> : kernels::kPanelWidth<double>});
  (isSingle ? packFilterGroups<float> : packFilterGroups<double>)(rows, packed);
  return packed;
}

}  // namespace stridewise
