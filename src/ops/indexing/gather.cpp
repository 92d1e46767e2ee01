#include "ops/indexing/gather.h"

#include "ops/indexing/indices.h"
#include "shape/axes.h"

namespace stridewise {
namespace {

void gatherOrRefuse(const Tensor& target, const kernels::Lookup& source, const Tensor& indices,
                    size_t axis) {
  // The kernel sees no index if the result is empty, and does not say which one was bad.
  if (!kernels::gather(target, source) || target.size() == 0) {
    checkIndices(indices, axis, source.axis.size);
  }
}

}  // namespace

kernels::Lookup elementLookup(const Tensor& data, const Tensor& indices, size_t axis) {
  Extents shape = data.shape();
  shape[axis] = 1;
  return {
      data.view(std::move(shape), data.strides()), indices, {data.dim(axis), data.stride(axis)}};
}

Types GatherElements::infer(Operands in) const {
  const Operand& data = in[0];
  const Operand& indices = in[1];
  requireInteger(indices, "the indices");
  if (!data.ranked && !indices.ranked) return {data};
  const size_t rank = data.ranked ? data.rank() : indices.rank();
  if (indices.ranked && indices.rank() != rank) {
    fail(ErrorCode::Shape, "the data ", data.dims, " and the indices ", indices.dims,
         " differ in rank");
  }
  const size_t along = normalizeAxis(axis, rank);
  Type result = indices.ranked ? indices.withDType(data.dtype) : Type::ofRank(data.dtype, rank);
  for (size_t i = 0; i < rank; ++i) {
    if (i == along) continue;
    const Dim size = data.ranked ? data.dims[i] : Dim::unknown();
    const std::optional<Dim> fitted =
        broadcasts ? broadcastDim(size, result.dims[i]) : result.dims[i];
    if (!fitted || (!broadcasts && alwaysLess(size, *fitted))) {
      fail(ErrorCode::Shape, "the indices ", indices.dims,
           std::string_view(broadcasts ? " do not broadcast with" : " are larger than"),
           " the data ", data.dims, " on axis ", i);
    }
    result.dims[i] = *fitted;
  }
  if (data.ranked) checkKnownIndices(indices, data, along);
  return {result};
}

void GatherElements::run(Inputs in, Outputs& out) const {
  const size_t along = normalizeAxis(axis, in[0].rank());
  gatherOrRefuse(out.allocate(), elementLookup(in[0], in[1], along), in[1], along);
}

Types Gather::infer(Operands in) const {
  const Operand& data = in[0];
  const Operand& indices = in[1];
  requireInteger(indices, "the indices");
  if (!data.ranked) return {data};
  const size_t along = normalizeAxis(axis, data.rank());
  checkKnownIndices(indices, data, along);
  if (!indices.ranked) return {Type::unranked(data.dtype)};
  Type result{data.dtype, {data.dims.begin(), data.dims.begin() + along}};
  result.dims.append(indices.dims.begin(), indices.dims.end());
  result.dims.append(data.dims.begin() + along + 1, data.dims.end());
  checkRank(result.rank());
  return {result};
}

void Gather::run(Inputs in, Outputs& out) const {
  const Tensor& data = in[0];
  const size_t along = normalizeAxis(axis, data.rank());
  const Tensor& result = out.allocate();
  if (data.size() == 0) return checkIndices(in[1], along, data.dim(along));
  gatherOrRefuse(
      result,
      lookupAmong(withoutAxes(data, along, 1), along, in[1], {data.dim(along), data.stride(along)}),
      in[1], along);
}

kernels::Lookup coordinateLookup(const Tensor& data, const Tensor& indices, size_t batchRank) {
  const size_t last = indices.rank() - 1;
  const auto depth = static_cast<size_t>(indices.dim(last));
  const Tensor offsets =
      Tensor::zeros(DType::Int32, {indices.shape().begin(), indices.shape().begin() + last});
  for (size_t i = 0; i < depth; ++i) {
    const Tensor column = withoutAxes(indices.narrowed(last, static_cast<Index>(i), 1), last, 1);
    addCheckedOffsets(offsets, column, data, batchRank + i);
  }
  const Tensor others = withoutAxes(data, batchRank, depth);
  return {withUnitAxes(others, batchRank, last - batchRank),
          withUnitAxes(offsets, last, others.rank() - batchRank),
          {}};
}

Types GatherND::infer(Operands in) const {
  const Type& data = in[0];
  const Type& indices = in[1];
  requireInteger(indices, "the indices");
  const auto refuse = [&](const char* reason) {
    fail(ErrorCode::Shape, "cannot index ", data, " by the coordinates ", indices, " with ",
         batchDims, " batch axes: ", reason);
  };
  for (const Type* type : {&data, &indices}) {
    if (batchDims < 0 || (type->ranked && batchDims >= static_cast<int64_t>(type->rank()))) {
      refuse("each needs an axis after those");
    }
  }
  if (!data.ranked || !indices.ranked || !indices.dims.back().isKnown()) {
    return {Type::unranked(data.dtype)};
  }
  const int64_t indexed = batchDims + indices.dims.back().value();
  if (indexed > static_cast<int64_t>(data.rank())) refuse("a coordinate is too long");
  Type result{data.dtype, {indices.dims.begin(), indices.dims.end() - 1}};
  for (size_t i = 0; i < static_cast<size_t>(batchDims); ++i) {
    const std::optional<Dim> size = mergeDim(data.dims[i], indices.dims[i]);
    if (!size) refuse("the batch sizes differ");
    result.dims[i] = *size;
  }
  result.dims.append(data.dims.begin() + indexed, data.dims.end());
  checkRank(result.rank());
  return {result};
}

void GatherND::run(Inputs in, Outputs& out) const {
  const kernels::Lookup source = coordinateLookup(in[0], in[1], static_cast<size_t>(batchDims));
  kernels::gather(out.allocate(), source);
}

}  // namespace stridewise
