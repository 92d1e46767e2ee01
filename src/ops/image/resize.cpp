#include "ops/image/resize.h"

#include <cmath>

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "ops/image/resize_axis.h"
#include "ops/layout/reshape.h"
#include "shape/axes.h"

namespace stridewise {
namespace {

constexpr size_t kRegionInput = 1;
constexpr size_t kScalesInput = 2;
constexpr size_t kSizesInput = 3;

using ResizeAxes = SmallVector<ResizeAxis, 4>;

Permutation resizedAxes(const Resize& op, size_t rank) {
  if (op.axes) return normalizeDistinctAxes(*op.axes, rank);
  Permutation all;
  for (size_t axis = 0; axis < rank; ++axis) all.push_back(axis);
  return all;
}

void requireEntries(const Type& list, size_t count, std::string_view role) {
  requireRank(list, 1, role);
  if (!mergeDim(list.elementCount(), static_cast<int64_t>(count))) {
    fail(ErrorCode::Shape, role, " must have ", count, " entries, not ", list.elementCount());
  }
}

Dim scaledSize(const Dim& size, float scale) {
  if (!(scale > 0 && scale <= 0x1p31F)) {
    fail(ErrorCode::Value, "a scale must be above 0 and at most 2^31, not ", double{scale});
  }
  if (scale == std::floor(scale)) return size * static_cast<int64_t>(scale);
  // In float, as ONNX infers it: 10 times 0.7 is 7.
  if (size.isKnown()) return static_cast<int64_t>(static_cast<float>(size.value()) * scale);
  return scale == 0.5F || scale == 0.25F ? floorDiv(size, static_cast<int64_t>(1 / scale))
                                         : Dim::unknown();
}

/// The one scale that keeps the aspect ratio.
ResizeScale commonScale(Resize::Aspect aspect, const Dims& from, const Permutation& axes,
                        const Ints& sizes) {
  std::optional<ResizeScale> best;
  for (size_t i = 0; i < axes.size(); ++i) {
    if (from[axes[i]].is(0)) continue;
    const ResizeScale scale{static_cast<double>(sizes[i]),
                            static_cast<double>(from[axes[i]].value())};
    if (!best || (scale.value() < best->value()) == (aspect == Resize::Aspect::NotLarger))
      best = scale;
  }
  return best.value_or(ResizeScale());
}

/// The new size of each of `axes`, as far as the sizes input tells.
Dims sizesFor(const Resize& op, const Type& x, const Permutation& axes, const Operand& input) {
  Dims unknown = Type::ofRank(x.dtype, axes.size()).dims;
  Dims sizes = input.symbolicInts("the sizes").value_or(unknown);
  for (Dim& size : sizes) {
    if (size.bounds().max < 0) fail(ErrorCode::Shape, "the sizes ", sizes, " must not be negative");
    if (size.bounds().min < 0) size = Dim::unknown();
  }
  if (op.aspect == Resize::Aspect::Stretch) return sizes;
  const std::optional<Ints> known = input.knownInts("the sizes");
  if (!known || !std::ranges::all_of(axes, [&](size_t axis) { return x.dims[axis].isKnown(); })) {
    return unknown;
  }
  const ResizeScale scale = commonScale(op.aspect, x.dims, axes, *known);
  for (size_t i = 0; i < axes.size(); ++i) {
    const auto size = static_cast<double>(x.dims[axes[i]].value());
    sizes[i] = convertElement<int64_t>(size * scale.numerator / scale.denominator + 0.5);
  }
  return sizes;
}

ResizeAxes planAxes(const Resize& op, Inputs in, const Extents& shape) {
  const Tensor& x = in[0];
  const Permutation axes = resizedAxes(op, x.rank());
  const bool hasScales = in.has(kScalesInput) && in[kScalesInput].size() > 0;
  const bool hasRegion = op.coordinates == Resize::Coordinates::CropAndResize &&
                         in.has(kRegionInput) && in[kRegionInput].size() > 0;
  ResizeAxes plan;
  for (size_t axis = 0; axis < x.rank(); ++axis) plan.push_back({x.dim(axis), shape[axis]});
  // ONNX Runtime copies an input whose shape stays, even under a scale a little above 1.
  for (size_t i = 0; shape != x.shape() && i < axes.size(); ++i) {
    ResizeAxis& axis = plan[axes[i]];
    axis.hasGivenScale = hasScales;
    if (hasScales) {
      axis.scale = {in[kScalesInput].element<double>(i)};
    } else if (op.aspect == Resize::Aspect::Stretch) {
      axis.scale = {static_cast<double>(axis.to), static_cast<double>(axis.from)};
    } else {
      axis.scale = commonScale(op.aspect, x.type().dims, axes, intsOf(in[kSizesInput]));
    }
    if (hasRegion) {
      axis.start = in[kRegionInput].element<double>(i);
      axis.end = in[kRegionInput].element<double>(i + axes.size());
    }
  }
  return plan;
}

/// `x` as [planes, height, width, channels], where height and width are the `count` axes from
/// `first`.
Tensor asPlanes(const Tensor& x, size_t first, size_t count, bool isWidth) {
  Extents shape(4, 1);
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    const size_t place = axis < first            ? 0
                         : axis >= first + count ? 3
                                                 : 1 + axis - first + (isWidth ? 1 : 0);
    shape[place] *= x.dim(axis);
  }
  return reshaped(x, shape);
}

/// Resizes two neighbouring axes in each pass. `target` is row-major.
void resampleAxes(const Resize& op, const Tensor& target, Tensor source, const ResizeAxes& plan) {
  Permutation changed;
  for (size_t axis = 0; axis < plan.size(); ++axis) {
    if (!plan[axis].changesNothing()) changed.push_back(axis);
  }
  if (changed.empty()) {
    kernels::copyInto(target, source);
    return;
  }
  source = kernels::contiguous(source);
  const bool moves = op.mode == Resize::Mode::Nearest;
  for (size_t next = 0; next < changed.size();) {
    const size_t first = changed[next];
    const size_t count = next + 1 < changed.size() && changed[next + 1] == first + 1 ? 2 : 1;
    next += count;
    Extents shape = source.shape();
    for (size_t axis = first; axis < first + count; ++axis) shape[axis] = plan[axis].to;
    const DType between = moves ? source.dtype() : kernels::blendingDType(source.dtype());
    const Tensor result = next == changed.size() ? target : Tensor::empty(between, shape);

    // A lone axis is taken as the height if that makes long rows.
    const bool isWidth = count == 1 && asPlanes(source, first, 1, false).dim(3) < 64;
    const ResizeAxis unchanged;
    const ResizeAxis& rows = isWidth ? unchanged : plan[first];
    const ResizeAxis& columns = isWidth || count == 2 ? plan[first + count - 1] : unchanged;
    (moves ? kernels::resampleNearest : kernels::resampleWeighted)(
        asPlanes(result, first, count, isWidth), asPlanes(source, first, count, isWidth),
        rows.taps(op), columns.taps(op));
    source = result;
  }
}

}  // namespace

Types Resize::infer(Operands in) const {
  const Type& x = in[0];
  if (x.dtype == DType::Bool && mode != Mode::Nearest) {
    fail(ErrorCode::DType, "bool can be resized only in the mode nearest");
  }
  const auto mayBeGiven = [&](size_t i) { return in.has(i) && !in[i].elementCount().is(0); };
  const auto isGiven = [&](size_t i) { return in.has(i) && in[i].elementCount().bounds().min > 0; };
  const bool hasScales = mayBeGiven(kScalesInput);
  const bool hasSizes = mayBeGiven(kSizesInput);
  if ((!hasScales && !hasSizes) || (isGiven(kScalesInput) && isGiven(kSizesInput))) {
    fail(ErrorCode::Value, "exactly one of the scales and the sizes must be given");
  }
  if (!x.ranked) return {x};

  const Permutation resized = resizedAxes(*this, x.rank());
  if (coordinates == Coordinates::CropAndResize && isGiven(kRegionInput)) {
    requireEntries(in[kRegionInput], 2 * resized.size(), "the region");
  }
  Dims sizes = Type::ofRank(x.dtype, resized.size()).dims;
  if (!hasScales || isGiven(kSizesInput)) {
    requireEntries(in[kSizesInput], resized.size(), "the sizes");
    sizes = sizesFor(*this, x, resized, in[kSizesInput]);
  } else if (!hasSizes || isGiven(kScalesInput)) {
    const Operand& scales = in[kScalesInput];
    requireDType(scales, DType::Float32, "the scales");
    requireEntries(scales, resized.size(), "the scales");
    for (size_t i = 0; scales.value != nullptr && i < resized.size(); ++i) {
      sizes[i] = scaledSize(x.dims[resized[i]], scales.value->element<float>(i));
    }
  }

  Type result = x;
  for (size_t i = 0; i < resized.size(); ++i) {
    if (x.dims[resized[i]].is(0) && sizes[i].bounds().min > 0) {
      fail(ErrorCode::Shape, "cannot resize the empty axis ", resized[i], " to ", sizes[i]);
    }
    result.dims[resized[i]] = sizes[i];
  }
  return {result};
}

void Resize::run(Inputs in, Outputs& out) const {
  const Tensor& x = in[0];
  const Tensor& result = out.allowsAnyLayout() && !x.isContiguous() && x.isDense()
                             ? out.set(0, Tensor::empty(x.dtype(), out.shape(), x.memoryOrder()))
                             : out.allocate();
  if (result.size() == 0) return;
  const ResizeAxes plan = planAxes(*this, in, result.shape());
  const Permutation order = result.memoryOrder();
  ResizeAxes inMemoryOrder;
  for (const size_t axis : order) inMemoryOrder.push_back(plan[axis]);
  resampleAxes(*this, result.permuted(order), x.permuted(order), inMemoryOrder);

  if (coordinates != Coordinates::CropAndResize) return;
  const float fill = isFloat(x.dtype()) ? extrapolationValue : std::nearbyint(extrapolationValue);
  const Tensor outside = kernels::converted(Tensor::scalar(fill), x.dtype());
  for (size_t axis = 0; axis < plan.size(); ++axis) {
    for (Index i = 0; i < plan[axis].to; ++i) {
      if (plan[axis].isOutside(*this, i)) kernels::copyInto(result.narrowed(axis, i, 1), outside);
    }
  }
}

}  // namespace stridewise
