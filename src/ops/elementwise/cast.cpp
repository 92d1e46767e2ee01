#include "ops/elementwise/cast.h"

#include "kernels/copy/convert.h"
#include "ops/elementwise/block_program.h"

namespace stridewise {

Types Cast::infer(Operands in) const {
  return {in[0].withDType(in.has(1) ? in[1].dtype : to.value_or(in[0].dtype))};
}

void Cast::run(Inputs in, Outputs& out) {
  const Tensor& x = in[0];
  const bool keepsLayout = out.allowsAnyLayout() && x.isDense();
  const Tensor& result = keepsLayout
                             ? out.set(0, Tensor::empty(out.dtype(), x.shape(), x.memoryOrder()))
                             : out.allocate();
  if (x.dtype() == result.dtype() || x.isContiguous()) {
    kernels::convertInto(result, x);
    return;
  }
  // Blocks keep short rows, such as the colours of an RGBA image, on the vector path.
  BlockProgram program;
  program.finish(program.convert(program.input(0, x.dtype()), result.dtype()));
  program.run(in, result);
}

}  // namespace stridewise
