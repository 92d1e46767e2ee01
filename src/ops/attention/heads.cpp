#include "ops/attention/heads.h"

#include "base/checked.h"
#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "ops/layout/reshape.h"

namespace stridewise {

Types SplitHeads::infer(Operands in) const {
  requireRank(in[0], 3, "an input with its heads side by side");
  const Dims given = (in[0].ranked ? Type(in[0]) : Type::ofRank(in[0].dtype, 3)).dims;
  int64_t heads = 0;
  for (const int64_t count : counts) {
    if (count < 1) fail(ErrorCode::Value, "the number of heads must be positive, not ", count);
    heads = checkedAdd(heads, count);
  }
  if (given[2].isKnown() && given[2].value() % heads != 0) {
    fail(ErrorCode::Shape, "the last axis of ", given, " does not split into ", heads, " heads");
  }
  Types types;
  for (const int64_t count : counts) {
    types.push_back({in[0].dtype, {given[0], count, given[1], floorDiv(given[2], heads)}});
  }
  return types;
}

void SplitHeads::run(Inputs in, Outputs& out) const {
  const Tensor& x = in[0];
  Index start = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    const Extents shape = out.shape(i);
    out.set(i, x.view(shape, {x.stride(0), shape[3] * x.stride(2), x.stride(1), x.stride(2)},
                      start * x.stride(2)));
    start += shape[1] * shape[3];
  }
}

Types MergeHeads::infer(Operands in) {
  const Dims given = ofHeads(in[0], "the input").dims;
  return {{in[0].dtype, {given[0], given[2], given[1] * given[3]}}};
}

void MergeHeads::run(Inputs in, Outputs& out) {
  out.set(0, reshaped(in[0].permuted({0, 2, 1, 3}), out.shape()));
}

Type ofHeads(const Type& type, std::string_view role) {
  requireRank(type, 4, role);
  return type.ranked ? type : Type::ofRank(type.dtype, 4);
}

Type withHeadsOf(const Type& queries, const Type& given, std::string_view role) {
  Type shared = ofHeads(given, role);
  const Dim& heads = queries.dims[1];
  const Dim& own = shared.dims[1];
  if (heads.isKnown() && own.isKnown() && heads != own &&
      (own.is(0) || heads.value() % own.value() != 0)) {
    fail(ErrorCode::Shape, "the ", own, " heads of ", role, " do not divide the queries' ", heads);
  }
  shared.dims[1] = heads;
  return shared;
}

float* headRow(const Tensor& x, Index item, Index head, Index position) {
  return x.data<float>() + item * x.stride(0) + head * x.stride(1) + position * x.stride(2);
}

void requireNarrowFloat(const Type& type) {
  if (type.dtype != DType::Float16 && type.dtype != DType::Float32) {
    fail(ErrorCode::DType, "takes float16 or float32, not ", type.dtype);
  }
}

Tensor withRowLength(const Tensor& x, Index length) {
  Extents shape = x.rank() > 0 ? x.shape() : Extents{1};
  shape.back() = length;
  return x.broadcastTo(shape);
}

Tensor contiguousRows(const Tensor& x, DType dtype) {
  const Tensor rows = kernels::converted(x, dtype);
  return rows.strides().back() == 1 ? rows : kernels::contiguous(rows);
}

}  // namespace stridewise
