#pragma once

#include "kernels/conv/window.h"
#include "ops/core/op.h"

// What convolution and pooling share. Their tensors are [batch, channels, spatial...], and their
// kernels work on the same tensors laid out with the channels innermost.
namespace stridewise {

inline constexpr size_t kMaxSpatialAxes = 3;

enum class AutoPad : uint8_t { NotSet, SameUpper, SameLower, Valid };

/// ONNX's attributes for a window over one to three spatial axes. Empty lists mean the defaults.
struct SlidingWindow {
  Ints kernelShape = {};
  Ints strides = {};
  Ints dilations = {};
  /// The start of each axis, then the end of each.
  Ints pads = {};
  AutoPad autoPad = AutoPad::NotSet;
  /// Whether a pool's last window counts if it overhangs the padded image.
  bool ceilMode = false;

  auto attributes() { return std::tie(kernelShape, strides, dilations, pads, autoPad, ceilMode); }

  int64_t stride(size_t axis) const { return strides.empty() ? 1 : strides[axis]; }
  int64_t dilation(size_t axis) const { return dilations.empty() ? 1 : dilations[axis]; }
  int64_t padBegin(size_t axis) const { return hasPads() ? pads[axis] : 0; }
  int64_t padEnd(size_t axis) const { return hasPads() ? pads[pads.size() / 2 + axis] : 0; }
  bool hasPads() const { return !pads.empty() && autoPad == AutoPad::NotSet; }
  bool padsToSame() const { return autoPad == AutoPad::SameUpper || autoPad == AutoPad::SameLower; }
  /// The length that a kernel spans once dilated.
  Dim extent(size_t axis, const Dim& kernel) const { return (kernel - 1) * dilation(axis) + 1; }
  /// The share of computed padding that goes before the image.
  int64_t leadingShare(int64_t padding) const {
    return autoPad == AutoPad::SameUpper ? padding / 2 : (padding + 1) / 2;
  }
  /// All the padding of `SAME_*` for a window of this span. Negative if that leaves a margin.
  int64_t samePadding(size_t axis, int64_t input, int64_t span) const {
    return (ceilDiv(input, stride(axis)) - 1) * stride(axis) + span - input;
  }

  /// Throws unless the attributes suit tensors of this rank.
  void check(size_t rank) const;
  /// `extent`, which throws past the limit on sizes.
  Dim checkedExtent(size_t axis, const Dim& kernel) const;
  [[noreturn]] void refuseFit(size_t axis, const Dim& input, const Dim& span) const;
  /// A convolution's number of positions along a spatial axis. Throws if there is provably none.
  Dim positions(size_t axis, const Dim& input, const Dim& kernel) const;
  /// What a convolution reads of `image`. Where the windows of `SAME_*` lie so far apart that they
  /// need less than the image, ONNX Runtime starts them further in.
  Tensor withoutMargin(Tensor image, const Extents& weights) const;
  /// The geometry from `image` to `result`. `kernel` ends with the window's sizes.
  kernels::Window over(const Extents& image, const Extents& kernel, const Extents& result) const;
};

/// Throws unless `values` is empty, or has `count` values from `least` to the largest size.
void checkWindowList(const Ints& values, size_t count, int64_t least, std::string_view role);

/// Moves the first `rank` axes of a window to the end, without those that do nothing, so that the
/// kernels' inner loops run along a real axis.
kernels::Window alignedWindow(kernels::Window window, size_t rank);

/// Uninitialised, with the channels innermost.
Tensor emptyChannelsLast(DType dtype, const Extents& shape);

/// `image` itself if it has that dtype and is dense with the channels innermost, else a copy.
Tensor channelsLast(const Tensor& image, DType dtype);

/// Sets output `i` to `image`, converting only if the output's dtype or layout requires it.
void setImageOutput(Outputs& out, size_t i, const Tensor& image);

}  // namespace stridewise
