#include "ops/sort/sort.h"

#include "kernels/sort/sort.h"
#include "shape/axes.h"

namespace stridewise {

Types Sort::infer(Operands in) const {
  const Type& x = in[0];
  if (x.ranked) normalizeAxis(axis, x.rank());
  return {x.withDType(givesPositions ? DType::Int32 : x.dtype)};
}

void Sort::run(Inputs in, Outputs& out) const {
  const Tensor& result = out.allocate();
  const Tensor none;
  kernels::sortInto(givesPositions ? none : result, givesPositions ? result : none, in[0],
                    normalizeAxis(axis, result.rank()), descending);
}

Types TopK::infer(Operands in) const {
  requireOneElement(in[1], "k");
  const std::optional<Dims> given = in[1].symbolicInts("k");
  const Dim k = given && given->size() == 1 ? given->front() : Dim::unknown();
  if (k.bounds().max < 0) fail(ErrorCode::Value, "k must not be negative, but is ", k);
  Type result = in[0];
  if (result.ranked) {
    const size_t along = normalizeAxis(axis, result.rank());
    Dim& size = result.dims[along];
    if (k.bounds().min > size.bounds().max) {
      fail(ErrorCode::Shape, "k is ", k, ", but axis ", along, " has size ", size);
    }
    const bool isTraced = k.isKnown() || (in[1].contents != nullptr && k.bounds().min >= 0);
    size = isTraced ? k : Dim::bounded(0, size.bounds().max);
  }
  return {result, result.withDType(positions)};
}

void TopK::run(Inputs in, Outputs& out) const {
  kernels::sortInto(out.allocate(0), out.allocate(1), in[0], normalizeAxis(axis, in[0].rank()),
                    largest);
}

}  // namespace stridewise
