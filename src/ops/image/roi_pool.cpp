#include "ops/image/roi_pool.h"

#include <cmath>

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "kernels/image/pixel_taps.h"
#include "ops/conv/sliding_window.h"

namespace stridewise {
namespace {

/// One axis of a region. It is measured in float32, as where models are trained, since the count of
/// samples jumps with the last bit.
class RoiAxis {
 public:
  RoiAxis(const RoiPool& op, float from, float to, Index bins, Index size, Index stride)
      : op_(op), size_(size), stride_(stride) {
    const bool rounds = op.mode == RoiPool::Mode::LargestPixel;
    const auto place = [&](float x) {
      return rounds ? std::round(x * op.scale) : x * op.scale - (op.halfPixel ? 0.5F : 0);
    };
    start_ = place(from);
    const float length = place(to) - start_ + (rounds ? 1.0F : 0);
    bin_ = (op.halfPixel ? length : std::max(length, 1.0F)) / static_cast<float>(bins);
  }

  /// Valid until the next call.
  kernels::PixelTaps tapsOf(Index bin) {
    taps_.clear();
    const float offset = static_cast<float>(bin) * bin_;
    if (op_.mode == RoiPool::Mode::LargestPixel) {
      const Index end = within(start_ + std::ceil(static_cast<float>(bin + 1) * bin_), size_);
      for (Index i = within(start_ + std::floor(offset), size_); i < end; ++i)
        taps_.push_back({i * stride_, 1});
    } else if (size_ > 0) {
      addSamples(start_ + offset);
    }
    return taps_;
  }

 private:
  static Index within(double position, Index most) {
    return std::clamp(convertElement<Index>(position), Index{0}, most);
  }

  void addSamples(double origin) {
    const bool adapts = op_.samples == 0;
    const Index count =
        adapts ? within(std::ceil(bin_), kMaxElements) : static_cast<Index>(op_.samples);
    const double step = double{bin_} / static_cast<double>(count);
    const double share = op_.mode == RoiPool::Mode::Mean ? 1 / static_cast<double>(count) : 1;
    const auto last = static_cast<double>(size_ - 1);
    // A region may be far larger than the image, so the samples well outside that are passed over.
    const Index begin = adapts ? within((-1 - origin) / step - 2, count) : 0;
    const Index end = adapts ? within((last + 1 - origin) / step + 3, count) : count;
    bool isPartlyOutside = begin > 0 || end < count;
    for (Index i = begin; i < end; ++i) {
      const double x = origin + (static_cast<double>(i) + 0.5) * step;
      if (!(x >= -1 && x <= last + 1)) {
        isPartlyOutside = true;
        continue;
      }
      const Index low = within(x, size_ - 1);
      const double rest = std::clamp(x, 0.0, last) - static_cast<double>(low);
      taps_.push_back({low * stride_, (1 - rest) * share});
      taps_.push_back({std::min(low + 1, size_ - 1) * stride_, rest * share});
    }
    if (isPartlyOutside && op_.mode == RoiPool::Mode::LargestTerm) taps_.push_back({0, 0});
  }

  const RoiPool& op_;
  Index size_;
  Index stride_;
  float start_;
  float bin_;
  std::vector<kernels::PixelTap> taps_;
};

template <class T>
void poolRoiBin(bool sums, const Tensor& result, Index pixel, const Tensor& images, Index image,
                kernels::PixelTaps rows, kernels::PixelTaps columns) {
  (sums ? kernels::sumOfTaps<T>
        : kernels::largestOfTaps<T>)(result.data<T>() + pixel * result.dim(1),
                                     images.data<T>() + image * images.stride(0), {result.dim(1)},
                                     rows, columns);
}

}  // namespace

Types RoiPool::infer(Operands in) const {
  requireFloat(in[0], "the input");
  requireRank(in[0], 4, "the input");
  requireFloat(in[1], "the regions");
  requireInteger(in[2], "the batch indices");
  checkWindowList({height, width}, 2, 1, "the pooled sizes");
  if (samples < 0 || samples > kMaxSamples) {
    fail(ErrorCode::Value, "sampling_ratio must lie between 0 and ", kMaxSamples, ", not ",
         samples);
  }
  const Type regions = mergeShapes({in[1].dtype, {Dim::unknown(), 4}}, in[1]);
  const Type indices = mergeShapes({in[2].dtype, {regions.dims[0]}}, in[2]);
  return {{in[0].dtype,
           {indices.dims[0], in[0].ranked ? in[0].dims[1] : Dim::unknown(), height, width}}};
}

void RoiPool::run(Inputs in, Outputs& out) const {
  const DType dtype = promote(out.dtype(), DType::Float32);
  const Tensor result = emptyChannelsLast(dtype, out.shape());
  const Tensor images = channelsLast(in[0], dtype);
  const Tensor regions = kernels::contiguous(kernels::converted(in[1], DType::Float32));
  const auto poolBin = dtype == DType::Float32 ? poolRoiBin<float> : poolRoiBin<double>;
  for (Index region = 0, pixel = 0; result.size() > 0 && region < result.dim(0); ++region) {
    const auto image = in[2].element<int64_t>(region);
    if (image < 0 || image >= images.dim(0)) {
      fail(ErrorCode::Index, "region ", region, " is in image ", image, " of a batch of ",
           images.dim(0));
    }
    const float* const box = regions.data<float>() + 4 * region;
    RoiAxis down(*this, box[1], box[3], result.dim(2), images.dim(2), images.stride(2));
    RoiAxis across(*this, box[0], box[2], result.dim(3), images.dim(3), images.stride(3));
    for (Index y = 0; y < result.dim(2); ++y) {
      const kernels::PixelTaps rows = down.tapsOf(y);
      for (Index x = 0; x < result.dim(3); ++x) {
        poolBin(mode == Mode::Mean, result, pixel++, images, static_cast<Index>(image), rows,
                across.tapsOf(x));
      }
    }
  }
  setImageOutput(out, 0, result);
}

}  // namespace stridewise
