#include "ops/indexing/at.h"

#include "ops/indexing/selection.h"

namespace stridewise {

Types At::infer(Operands in) const {
  const std::optional<IndexPlan> plan = planIndexFor(items, in);
  return {plan ? Type{in[0].dtype, plan->resultDims()} : Type::unranked(in[0].dtype)};
}

void At::run(Inputs in, Outputs& out) const { out.set(0, Selection(items, in).read()); }

bool At::isIdentity(Operands in, const Type& out) const {
  return in[0] == out && std::ranges::all_of(items, [](const IndexItem& item) {
           return item.kind == IndexItem::Kind::Ellipsis ||
                  (item.kind == IndexItem::Kind::Slice && item.step.value_or(1) == 1);
         });
}

Types Assign::infer(Operands in) const {
  const Tensor* const x = in[0].value;
  if (x == nullptr) fail(ErrorCode::Value, "cannot assign to a symbolic value");
  // From the innermost axis out, each stride must pass all that those within it span.
  const Permutation order = x->memoryOrder();
  int64_t span = 0;
  for (size_t i = x->size() > 0 ? order.size() : 0; i-- > 0;) {
    const int64_t stride = std::abs(x->stride(order[i]));
    if (x->dim(order[i]) > 1 && stride <= span) {
      fail(ErrorCode::Value, "the tensor ", stride == 0 ? "is broadcast" : "is overlapped",
           " along axis ", order[i], ", and so read-only; assign to a copy");
    }
    span += stride * (x->dim(order[i]) - 1);
  }
  const std::optional<IndexPlan> plan = planIndexFor(items, in);
  Type value = in[in.size() - 1];
  const Type selected = plan ? Type{x->dtype(), plan->resultDims()} : Type::unranked(x->dtype());
  while (value.rank() > selected.rank() && value.dims[0].is(1)) value.dims.eraseAt(0);
  checkBroadcastsTo(value, selected);
  return {};
}

void Assign::run(Inputs in, Outputs& /*out*/) const {
  Selection(items, in).write(in[in.size() - 1]);
}

}  // namespace stridewise
