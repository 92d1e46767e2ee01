#include "ops/reduce/cumsum.h"

#include "kernels/reduce/cumsum.h"
#include "ops/reduce/reduce.h"

namespace stridewise {

Types CumSum::infer(Operands in) const {
  const Type& x = in[0];
  requireOneElement(in[1], "the axis");
  const std::optional<Ints> axis = in[1].knownInts("the axis");
  if (x.ranked) normalizeAxis(axis && axis->size() == 1 ? axis->front() : 0, x.rank());
  return {x.withDType(Reduce{.followsNumpy = followsNumpy}.dtypeFor(x.dtype))};
}

void CumSum::run(Inputs in, Outputs& out) const {
  const Tensor& x = in[0];
  const size_t axis = normalizeAxis(intsOf(in[1]).front(), x.rank());
  kernels::cumsumInto(out.allocateElementwise(std::array{&x}), x, axis, exclusive, reverse);
}

}  // namespace stridewise
