#include "ops/indexing/scatter_mean.h"

#include "kernels/copy/convert.h"
#include "ops/core/eager.h"
#include "ops/elementwise/elementwise.h"
#include "ops/indexing/gather.h"

namespace stridewise {
namespace {

Op addingScatter(std::optional<int64_t> axis) {
  constexpr kernels::ScatterMode kAdd = kernels::ScatterMode::Add;
  return axis ? Op(ScatterElements{*axis, kAdd}) : Op(ScatterND{kAdd});
}

Op matchingGather(std::optional<int64_t> axis) {
  return axis ? Op(GatherElements{.axis = *axis}) : Op(GatherND{});
}

/// float64, or the 64-bit integer of the same signedness.
DType meanDType(DType dtype) {
  if (isFloat(dtype)) return DType::Float64;
  return dtype == DType::UInt64 ? DType::UInt64 : DType::Int64;
}

}  // namespace

Types ScatterMean::infer(Operands in) const {
  if (in[0].dtype == DType::Bool) fail(ErrorCode::DType, "bools have no mean");
  return addingScatter(axis).infer(in);
}

void ScatterMean::run(Inputs in, Outputs& out) const {
  const DType dtype = meanDType(out.dtype());
  const Tensor data = kernels::converted(in[0], dtype);
  const Tensor updates = kernels::converted(in[2], dtype);
  const auto binary = [](BinaryKind kind, const Tensor& a, const Tensor& b) {
    return evaluate(Binary{kind}, {a, b});
  };
  const auto scattered = [&](const Tensor& start, const Tensor& terms) {
    return evaluate(addingScatter(axis), {start, in[1], terms});
  };
  const Tensor one = kernels::converted(Tensor::scalar<int64_t>(1), dtype);
  const Tensor counts = scattered(one.broadcastTo(data.shape()), one.broadcastTo(updates.shape()));
  if (isFloat(dtype)) {
    const Tensor mean = binary(BinaryKind::TruncDiv, scattered(data, updates), counts);
    out.set(0, kernels::converted(mean, out.dtype()));
    return;
  }

  // The sum may overflow, so quotients and remainders are summed apart.
  const Tensor updateCounts = evaluate(matchingGather(axis), {counts, in[1]});
  const auto sumOf = [&](BinaryKind kind) {
    return scattered(binary(kind, data, counts), binary(kind, updates, updateCounts));
  };
  const Tensor rest = sumOf(BinaryKind::FMod);
  const Tensor multiple = binary(BinaryKind::Sub, rest, binary(BinaryKind::Mod, rest, counts));
  const Tensor mean = binary(BinaryKind::Add, sumOf(BinaryKind::TruncDiv),
                             binary(BinaryKind::TruncDiv, multiple, counts));
  out.set(0, kernels::converted(mean, out.dtype()));
}

}  // namespace stridewise
