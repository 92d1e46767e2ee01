#include "ops/conv/sliding_window.h"

#include "kernels/copy/convert.h"
#include "ops/layout/shared_layout.h"

namespace stridewise {

void checkWindowList(const Ints& values, size_t count, int64_t least, std::string_view role) {
  if (!values.empty() && values.size() != count) {
    fail(ErrorCode::Shape, role, " ", values, " must have ", count, " values");
  }
  for (const int64_t value : values) {
    if (value < least || value > kMaxElements) {
      fail(ErrorCode::Value, role, " ", values, " must lie between ", least, " and ", kMaxElements);
    }
  }
}

void SlidingWindow::check(size_t rank) const {
  if (rank < 3 || rank > 2 + kMaxSpatialAxes) {
    fail(ErrorCode::Shape, "the input must have a batch, channels and 1 to ", kMaxSpatialAxes,
         " spatial axes, but has rank ", rank);
  }
  checkWindowList(kernelShape, rank - 2, 1, "kernel_shape");
  checkWindowList(strides, rank - 2, 1, "strides");
  checkWindowList(dilations, rank - 2, 1, "dilations");
  checkWindowList(pads, 2 * (rank - 2), 0, "pads");
  Type{DType::Bool, {kernelShape.begin(), kernelShape.end()}}.checkLimits();
}

Dim SlidingWindow::checkedExtent(size_t axis, const Dim& kernel) const {
  Dim span = extent(axis, kernel);
  if (alwaysLess(kMaxElements, span)) {
    fail(ErrorCode::Memory, "the window spans ", span, " elements, past the limit of ",
         kMaxElements);
  }
  return span;
}

void SlidingWindow::refuseFit(size_t axis, const Dim& input, const Dim& span) const {
  fail(ErrorCode::Shape, "a window of ", span, " does not fit axis ", axis + 2, ", of size ", input,
       " with padding ", padBegin(axis), " and ", padEnd(axis));
}

Dim SlidingWindow::positions(size_t axis, const Dim& input, const Dim& kernel) const {
  const Dim span = checkedExtent(axis, kernel);
  if (padsToSame()) return ceilDiv(input, stride(axis));
  Dim count = floorDiv(input + (padBegin(axis) + padEnd(axis)) - span, stride(axis)) + 1;
  if (alwaysLess(count, 1)) refuseFit(axis, input, span);
  return count;
}

Tensor SlidingWindow::withoutMargin(Tensor image, const Extents& weights) const {
  for (size_t i = 2; padsToSame() && i < image.rank(); ++i) {
    const int64_t padding = samePadding(i - 2, image.dim(i), extent(i - 2, weights[i]).value());
    const auto margin = static_cast<Index>(-leadingShare(padding + 1));
    if (margin > 0 && margin < image.dim(i))
      image = image.narrowed(i, margin, image.dim(i) - margin);
  }
  return image;
}

kernels::Window SlidingWindow::over(const Extents& image, const Extents& kernel,
                                    const Extents& result) const {
  const size_t rank = image.size() - 2;
  kernels::Window window{image[0], image[1]};
  for (size_t i = 0; i < rank; ++i) {
    kernels::WindowAxis& axis = window.axes[i];
    axis = {image[2 + i],
            result[2 + i],
            kernel[kernel.size() - rank + i],
            static_cast<Index>(stride(i)),
            static_cast<Index>(dilation(i)),
            static_cast<Index>(padBegin(i)),
            static_cast<Index>(padEnd(i))};
    if (!padsToSame()) continue;
    const int64_t reach = (axis.output - 1) * stride(i) + extent(i, axis.kernel).value();
    const int64_t padding = std::max<int64_t>(0, reach - axis.input);
    axis.padBegin = static_cast<Index>(leadingShare(padding));
    axis.padEnd = static_cast<Index>(padding) - axis.padBegin;
  }
  return alignedWindow(window, rank);
}

kernels::Window alignedWindow(kernels::Window window, size_t rank) {
  const auto given = std::exchange(window.axes, {});
  size_t place = kMaxSpatialAxes;
  for (size_t i = rank; i-- > 0;) {
    const kernels::WindowAxis& axis = given[i];
    const bool isIdle = axis.input == 1 && axis.output == 1 && axis.kernel == 1 &&
                        axis.padBegin == 0 && axis.padEnd == 0;
    if (!isIdle) window.axes[--place] = axis;
  }
  return window;
}

Tensor emptyChannelsLast(DType dtype, const Extents& shape) {
  return Tensor::empty(dtype, shape, channelsLastOrder(shape.size()));
}

Tensor channelsLast(const Tensor& image, DType dtype) {
  if (image.dtype() == dtype && image.permuted(channelsLastOrder(image.rank())).isContiguous()) {
    return image;
  }
  Tensor copy = emptyChannelsLast(dtype, image.shape());
  kernels::convertInto(copy, image);
  return copy;
}

void setImageOutput(Outputs& out, size_t i, const Tensor& image) {
  if (out.allowsAnyLayout() || image.isContiguous()) {
    out.set(i, channelsLast(image, out.dtype(i)));
  } else {
    kernels::convertInto(out.allocate(i), image);
  }
}

}  // namespace stridewise
