#include "ops/indexing/selection.h"

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "kernels/elementwise/select.h"
#include "kernels/indexing/mask.h"
#include "kernels/indexing/scatter.h"
#include "ops/indexing/indices.h"

namespace stridewise {
namespace {

using IndexArrays = SmallVector<IndexArray, 2>;

Tensor tensorOfLiteral(const IndexLiteral& literal) {
  return kernels::converted(Tensor::of(literal.shape, literal.values),
                            literal.isMask ? DType::Bool : DType::Int64);
}

IndexArray describeIndexArray(const Tensor& array) {
  if (array.dtype() != DType::Bool) return {array.type(), std::nullopt};
  return {array.type(), kernels::countTrue(array)};
}

/// The addresses of a tensor's first and last elements in memory.
std::pair<const std::byte*, const std::byte*> addressRange(const Tensor& tensor) {
  std::array<Index, 2> ends{};
  for (size_t axis = 0; axis < tensor.rank(); ++axis) {
    ends[tensor.stride(axis) > 0 ? 1 : 0] += tensor.stride(axis) * (tensor.dim(axis) - 1);
  }
  return {advanceBytes(tensor.bytes(), ends[0], tensor.itemSize()),
          advanceBytes(tensor.bytes(), ends[1], tensor.itemSize())};
}

/// `tensor`, or a copy if a write to `written` could change it.
Tensor apartFrom(const Tensor& written, const Tensor& tensor) {
  if (tensor.storage() != written.storage()) return tensor;
  const auto [first, last] = addressRange(tensor);
  const auto [firstWritten, lastWritten] = addressRange(written);
  return last < firstWritten || lastWritten < first ? tensor : kernels::copyOf(tensor);
}

}  // namespace

std::optional<IndexPlan> planIndexFor(const IndexItems& items, Operands in) {
  IndexArrays arrays;
  // The arrays whose elements are known already, by their place among all.
  SmallVector<Tensor, 2> constants;
  size_t next = 1;
  for (const IndexItem& item : items) {
    if (item.kind != IndexItem::Kind::Array) continue;
    const Operand* const input = item.literal ? nullptr : &in[next++];
    if (input != nullptr && input->value == nullptr) {
      constants.push_back({});
      arrays.push_back({*input, std::nullopt});
    } else {
      constants.push_back(input != nullptr ? *input->value : tensorOfLiteral(*item.literal));
      arrays.push_back(describeIndexArray(constants.back()));
    }
  }
  std::optional<IndexPlan> plan = planIndex(items, in[0], arrays);
  if (!plan || in[0].value != nullptr || product(plan->arrayDims).bounds().min <= 0) return plan;
  for (size_t i = 0; i < constants.size(); ++i) {
    const size_t axis = plan->arrayAxes[i];
    if (constants[i] && isInteger(constants[i].dtype())) {
      checkIndices(constants[i], axis, in[0].dims[axis]);
    }
  }
  return plan;
}

Selection::Selection(const IndexItems& items, Inputs in) : x_(in[0]) {
  IndexArrays described;
  size_t next = 1;
  for (const IndexItem& item : items) {
    if (item.kind != IndexItem::Kind::Array) continue;
    arrays_.push_back(item.literal ? tensorOfLiteral(*item.literal) : in[next++]);
    described.push_back(describeIndexArray(arrays_.back()));
  }
  plan_ = *planIndex(items, x_.type(), described);

  Extents sizes;
  Extents strides;
  Index offset = 0;
  for (const IndexPlan::Axis& axis : plan_.fixed) {
    offset += static_cast<Index>(axis.range.start.value()) * x_.stride(*axis.source);
  }
  for (const IndexPlan::Axis& axis : plan_.kept) {
    sizes.push_back(1);
    strides.push_back(axis.source ? x_.stride(*axis.source) : 0);
    offset += applyRange(axis.range, sizes.back(), strides.back());
  }
  kept_ = x_.view(std::move(sizes), std::move(strides), offset);
}

Extents Selection::shape() const { return Type{x_.dtype(), plan_.resultDims()}.extents(); }

bool Selection::isOneMask() const {
  return arrays_.size() == 1 && arrays_[0].dtype() == DType::Bool;
}

Tensor Selection::maskedRegion() const {
  Extents sizes = arrays_[0].shape();
  const Index* const first = x_.strides().begin() + plan_.arrayAxes[0];
  Extents strides(first, first + sizes.size());
  sizes.append(kept_.shape().begin(), kept_.shape().end());
  strides.append(kept_.strides().begin(), kept_.strides().end());
  return kept_.view(std::move(sizes), std::move(strides));
}

Tensor Selection::arrayOffsets() const {
  Tensor offsets = Tensor::zeros(DType::Int32, Type{DType::Int32, plan_.arrayDims}.extents());
  // As in NumPy, indices that are broadcast away are not looked at.
  for (size_t i = 0; i < arrays_.size() && offsets.size() > 0; ++i) {
    const Tensor& array = arrays_[i];
    const size_t axis = plan_.arrayAxes[i];
    if (array.dtype() != DType::Bool) {
      addCheckedOffsets(offsets, array, x_, axis);
      continue;
    }
    const Tensor own =
        arrays_.size() == 1 ? offsets : Tensor::empty(DType::Int32, {kernels::countTrue(array)});
    const Index* const first = x_.strides().begin() + axis;
    kernels::weighTruePositions(own, array, {first, first + array.rank()});
    if (arrays_.size() > 1) kernels::addOffsets(offsets, own, {});
  }
  return offsets;
}

kernels::Lookup Selection::lookup() const {
  if (arrays_.size() > 1 || isOneMask()) {
    return lookupAmong(kept_, plan_.arrayPlace, arrayOffsets(), {});
  }
  const size_t axis = plan_.arrayAxes[0];
  return lookupAmong(kept_, plan_.arrayPlace, arrays_[0], {x_.dim(axis), x_.stride(axis)});
}

void Selection::checkLookup(const kernels::Lookup& lookup) const {
  if (lookup.axis.size == kernels::IndexedAxis::kOffsets) return;
  checkIndices(arrays_[0], plan_.arrayAxes[0], lookup.axis.size);
}

Tensor Selection::read() const {
  if (arrays_.empty()) return kept_;
  Tensor result = Tensor::empty(x_.dtype(), shape());
  if (isOneMask() && kept_.rank() == 0) {
    kernels::compress(result, maskedRegion(), arrays_[0]);
    return result;
  }
  const kernels::Lookup source = lookup();
  if (!kernels::gather(result, source) || result.size() == 0) checkLookup(source);
  return result;
}

void Selection::write(const Tensor& value) {
  const Extents sizes = shape();
  const Tensor fitted = withoutAxes(value, 0, value.rank() - std::min(value.rank(), sizes.size()));
  if (arrays_.empty()) return kernels::convertInto(kept_, apartFrom(kept_, fitted));

  for (Tensor& array : arrays_) array = apartFrom(x_, array);
  if (isOneMask() && kept_.rank() == 0 && value.size() == 1) {
    if (const Tensor region = maskedRegion(); region.isDense()) {
      const Tensor scalar = apartFrom(x_, withoutAxes(value, 0, value.rank()));
      return kernels::select(region, arrays_[0], scalar, region);
    }
  }
  const kernels::Lookup target = lookup();
  checkLookup(target);
  kernels::scatter(target, apartFrom(x_, fitted).broadcastTo(sizes), kernels::ScatterMode::Replace);
}

}  // namespace stridewise
