#include "kernels/convert.h"

#include "kernels/copy.h"
#include "tensor/walk.h"

namespace stridewise::kernels {

void convertRow(DType to, void* target, DType from, const void* source, Index sourceStride,
                Index count) {
  visitDType(to, [&]<class To>() {
    visitDType(from, [&]<class From>() {
      for (Index i = 0; i < count; ++i) {
        static_cast<To*>(target)[i] =
            convertElement<To>(static_cast<const From*>(source)[i * sourceStride]);
      }
    });
  });
}

void convertInto(const Tensor& target, const Tensor& source) {
  if (target.dtype() == source.dtype()) {
    copyInto(target, source);
    return;
  }
  Walk walk(target.shape(), {&target, &source});
  walk.orderBy(0);
  walk.collapse();
  const bool hasRows = walk.rank() > 0 && walk.axis(walk.rank() - 1).stride[0] == 1;
  const Walk::Axis row = hasRows ? walk.takeInner() : Walk::Axis{};
  walk.forEach([&](const Walk::Pointers& at) {
    convertRow(target.dtype(), at[0], source.dtype(), at[1], row.stride[1], row.size);
  });
}

Tensor converted(const Tensor& source, DType dtype) {
  if (source.dtype() == dtype) return source;
  Tensor result = Tensor::empty(dtype, source.shape());
  convertInto(result, source);
  return result;
}

}  // namespace stridewise::kernels
