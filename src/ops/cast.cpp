#include "ops/cast.h"

#include "kernels/convert.h"

namespace stridewise {

Types Cast::infer(Operands in) const {
  return {in[0].withDType(in.has(1) ? in[1].dtype : to.value_or(in[0].dtype))};
}

void Cast::run(Inputs in, Outputs& out) {
  const Tensor& x = in[0];
  const bool keepsLayout = out.allowsAnyLayout() && x.isDense();
  kernels::convertInto(keepsLayout
                           ? out.set(0, Tensor::empty(out.dtype(), x.shape(), x.memoryOrder()))
                           : out.allocate(),
                       x);
}

}  // namespace stridewise
