#include "ops/indexing/indices.h"

namespace stridewise {

void checkIndices(const Tensor& indices, size_t axis, const Dim& size) {
  const auto most = static_cast<Index>(std::min(size.bounds().max, kMaxElements));
  const std::optional<Index> bad = kernels::findBadIndex(indices, most);
  if (!bad) return;
  Extents position(indices.rank());
  Index rest = *bad;
  for (size_t i = indices.rank(); i-- > 0; rest /= indices.dim(i)) {
    position[i] = rest % indices.dim(i);
  }
  const std::string index = indices.dtype() == DType::UInt64 ? text(indices.element<uint64_t>(*bad))
                                                             : text(indices.element<int64_t>(*bad));
  fail(ErrorCode::Index, "index ", index, " at position ", position, " is out of range for axis ",
       axis, " of size ", size);
}

void checkKnownIndices(const Operand& indices, const Operand& data, size_t axis) {
  if (indices.value != nullptr) {
    if (data.value == nullptr) checkIndices(*indices.value, axis, data.dims[axis]);
  } else if (data.dims[axis].is(0) && indices.elementCount().bounds().min > 0) {
    fail(ErrorCode::Index, "every index is out of range for axis ", axis, " of size 0");
  }
}

void addCheckedOffsets(const Tensor& offsets, const Tensor& indices, const Tensor& data,
                       size_t axis) {
  checkIndices(indices, axis, data.dim(axis));
  kernels::addOffsets(offsets, indices, {data.dim(axis), data.stride(axis)});
}

kernels::Lookup lookupAmong(const Tensor& others, size_t place, const Tensor& indices,
                            kernels::IndexedAxis axis) {
  return {withUnitAxes(others, place, indices.rank()),
          withUnitAxes(indices, indices.rank(), others.rank() - place), axis};
}

}  // namespace stridewise
