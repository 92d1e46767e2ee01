#include "ops/layout/shape_of.h"

namespace stridewise {

Dims ShapeOf::sizesOf(const Type& x) const {
  const auto rank = static_cast<int64_t>(x.rank());
  const auto place = [&](int64_t bound) {
    return x.dims.begin() + std::clamp<int64_t>(bound < 0 ? bound + rank : bound, 0, rank);
  };
  return {place(start), std::max(place(start), place(end))};
}

Types ShapeOf::infer(Operands in) const {
  const Dim count =
      in[0].ranked ? Dim(static_cast<int64_t>(sizesOf(in[0]).size())) : Dim::bounded(0, kMaxRank);
  return {Type{DType::Int64, {count}}};
}

void ShapeOf::run(Inputs in, Outputs& out) const {
  auto* element = out.allocate().data<int64_t>();
  for (const Dim& size : sizesOf(in[0].type())) *element++ = size.value();
}

}  // namespace stridewise
