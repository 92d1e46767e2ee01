#include "ops/layout/trilu.h"

#include <cstring>

#include "kernels/copy/copy.h"

namespace stridewise {

Types Trilu::infer(Operands in) {
  const Type& x = in[0];
  if (x.ranked && x.rank() < 2) fail(ErrorCode::Shape, "needs at least two axes, not ", x);
  if (in.has(1)) {
    requireInteger(in[1], "the diagonal");
    requireOneElement(in[1], "the diagonal");
  }
  return {x};
}

void Trilu::run(Inputs in, Outputs& out) const {
  const Tensor& result = out.set(0, kernels::copyOf(in[0]));
  const Index rows = result.dim(result.rank() - 2);
  const Index columns = result.dim(result.rank() - 1);
  const int64_t diagonal =
      in.has(1) ? std::clamp(intsOf(in[1]).front(), -kMaxElements, kMaxElements) : 0;
  for (Index start = 0, row = 0; start < result.size(); start += columns, row = (row + 1) % rows) {
    const auto cut =
        static_cast<Index>(std::clamp<int64_t>(row + diagonal + (upper ? 0 : 1), 0, columns));
    std::memset(advanceBytes(result.bytes(), start + (upper ? 0 : cut), result.itemSize()), 0,
                static_cast<size_t>(upper ? cut : columns - cut) * result.itemSize());
  }
}

}  // namespace stridewise
