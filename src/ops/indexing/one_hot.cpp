#include "ops/indexing/one_hot.h"

#include <cstring>

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "ops/layout/reshape.h"
#include "shape/axes.h"

namespace stridewise {

Types OneHot::infer(Operands in) const {
  requireOneElement(in[1], "the depth");
  if (!mergeDim(in[2].elementCount(), 2)) {
    fail(ErrorCode::Shape, "the values must be two, off and on, not ", in[2].elementCount());
  }
  Dim depth = Dim::unknown();
  if (in[1].value != nullptr) {
    depth = in[1].value->element<int64_t>(0);
    if (depth.value() < 0) fail(ErrorCode::Value, "the depth must not be negative, but is ", depth);
  } else if (in[1].contents != nullptr && in[1].contents->front().bounds().min >= 0) {
    depth = in[1].contents->front();
  }
  Type result = in[0].withDType(in[2].dtype);
  if (result.ranked) result.dims.insertAt(normalizeAxis(axis, result.rank() + 1), depth);
  return {result};
}

void OneHot::run(Inputs in, Outputs& out) const {
  const Tensor& result = out.allocate();
  if (result.size() == 0) return;
  const Tensor values = reshaped(in[2], {2});
  const Tensor on = values.narrowed(0, 1, 1);
  kernels::copyInto(result, values.narrowed(0, 0, 1));
  const Tensor indices = kernels::contiguous(kernels::converted(in[0], DType::Int64));
  const size_t along = normalizeAxis(axis, result.rank());
  const Index depth = result.dim(along);
  Index inner = 1;
  for (size_t after = along + 1; after < result.rank(); ++after) inner *= result.dim(after);
  for (Index i = 0; i < indices.size(); ++i) {
    const int64_t index = indices.data<int64_t>()[i];
    if (index < (isSignedInteger(in[0].dtype()) || isFloat(in[0].dtype()) ? -depth : 0) ||
        index >= depth)
      continue;
    const auto place = static_cast<Index>(index < 0 ? index + depth : index);
    std::memcpy(advanceBytes(result.bytes(), (i / inner * depth + place) * inner + i % inner,
                             on.itemSize()),
                on.bytes(), on.itemSize());
  }
}

}  // namespace stridewise
