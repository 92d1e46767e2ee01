#include "ops/signal/fourier.h"

#include <numeric>

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "kernels/signal/fourier_lines.h"
#include "ops/matmul/matrix_operands.h"
#include "shape/axes.h"

namespace stridewise {
namespace {

void checkSignal(const Type& x) {
  requireFloat(x, "the signal");
  if (x.ranked && (x.rank() < 2 || alwaysLess(2, x.dims.back()) || x.dims.back().is(0))) {
    fail(ErrorCode::Shape, "the signal must have shape [..., samples, 1 or 2], not ", x.dims);
  }
}

size_t signalAxis(int64_t axis, size_t rank) {
  const size_t along = normalizeAxis(axis, rank);
  if (along == rank - 1) fail(ErrorCode::Shape, "axis ", axis, " holds the parts of each number");
  return along;
}

Tensor widenedSignal(const Tensor& x) { return kernels::converted(x, productDType(x.dtype())); }

/// `x` is widened already.
void giveTransform(Outputs& out, const Tensor& x, size_t axis, const Tensor& window, Index length,
                   bool inverse) {
  Permutation order(x.rank());
  std::iota(order.begin(), order.end(), 0);
  std::swap(order[axis], order[x.rank() - 2]);
  const Tensor result = Tensor::empty(x.dtype(), out.shape());
  kernels::transformLines(result.permuted(order), x.permuted(order), window, length, inverse);
  out.set(0, kernels::converted(result, out.dtype()));
}

}  // namespace

Dim countInput(const Operand& input, int64_t least, std::string_view role) {
  requireOneElement(input, role);
  const std::optional<Dims> given = input.symbolicInts(role);
  if (!given) return Dim::unknown();
  const Dim& count = given->front();
  if (count.bounds().max < least || count.bounds().min > kMaxElements) {
    fail(ErrorCode::Value, role, " must be from ", least, " to ", kMaxElements, ", not ", count);
  }
  return count.bounds().min < 0 ? Dim::unknown() : count;
}

Types Dft::infer(Operands in) const {
  Type result = in[0];
  checkSignal(result);
  if (in.has(2)) requireOneElement(in[2], "the axis");
  const std::optional<Ints> axes = in.has(2) ? in[2].knownInts("the axis") : Ints{axis};
  if (!result.ranked) return {result};
  if (!axes) return {Type::ofRank(result.dtype, result.rank())};
  const bool givesReal = inverse && onesided;
  Dim& size = result.dims[signalAxis(axes->front(), result.rank())];
  if (in.has(1)) {
    size = countInput(in[1], 1, "the length");
  } else if (givesReal) {
    size = maxDim(size * 2 - 2, 0);
  }
  if (onesided && !inverse) size = minDim(floorDiv(size, 2) + 1, size);
  result.dims.back() = givesReal ? 1 : 2;
  return {result};
}

void Dft::run(Inputs in, Outputs& out) const {
  const size_t along = signalAxis(in.has(2) ? intsOf(in[2])[0] : axis, in[0].rank());
  const Index length = inverse     ? out.shape()[along]
                       : in.has(1) ? static_cast<Index>(intsOf(in[1])[0])
                                   : in[0].dim(along);
  giveTransform(out, widenedSignal(in[0]), along, {}, length, inverse);
}

Types Stft::infer(Operands in) const {
  Type result = in[kSignal];
  checkSignal(result);
  const Dim step = countInput(in[kStep], 1, "the step");
  if (!result.ranked) return {result};
  Dim& samples = result.dims[result.rank() - 2];
  Dim length = in.has(kFrameLength) ? countInput(in[kFrameLength], 1, "the frame length") : samples;
  if (in.has(kWindow)) {
    const Type& window = in[kWindow];
    requireFloat(window, "the window");
    requireRank(window, 1, "the window");
    if (in.has(kFrameLength) && !mergeDim(length, window.elementCount())) {
      fail(ErrorCode::Shape, "a window of shape ", window.dims, " does not fit frames of ", length);
    }
    length = window.elementCount();
  }
  samples =
      step.isKnown() ? maxDim(floorDiv(samples - length, step.value()) + 1, 0) : Dim::unknown();
  result.dims.back() = onesided ? minDim(floorDiv(length, 2) + 1, length) : length;
  result.dims.push_back(2);
  return {result};
}

void Stft::run(Inputs in, Outputs& out) const {
  const Tensor signal = widenedSignal(in[kSignal]);
  const size_t along = signal.rank() - 2;
  const Tensor window = in.has(kWindow)
                            ? kernels::contiguous(kernels::converted(in[kWindow], signal.dtype()))
                            : Tensor();
  const Index length = window                 ? window.size()
                       : in.has(kFrameLength) ? static_cast<Index>(intsOf(in[kFrameLength])[0])
                                              : signal.dim(along);
  // The frames are a view, though they overlap.
  Extents shape = signal.shape();
  Extents strides = signal.strides();
  shape[along] = length;
  shape.insertAt(along, out.shape()[along]);
  strides.insertAt(along, static_cast<Index>(intsOf(in[kStep])[0] * strides[along]));
  giveTransform(out, signal.view(shape, strides), along + 1, window, length, false);
}

}  // namespace stridewise
