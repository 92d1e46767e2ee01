#include "kernels/copy.h"

#include "tensor/walk.h"

namespace stridewise::kernels {

void copyInto(const Tensor& target, const Tensor& source) {
  Walk walk(target.shape(), {&target, &source});
  walk.collapse();
  const Walk::Axis row = walk.takeInner();
  visitWidth(target.itemSize(), [&]<class T>() {
    walk.forEach([&](const Walk::Pointers& at) {
      auto* const to = reinterpret_cast<T*>(at[0]);
      const auto* const from = reinterpret_cast<const T*>(at[1]);
      for (Index i = 0; i < row.size; ++i) to[i * row.stride[0]] = from[i * row.stride[1]];
    });
  });
}

Tensor copyOf(const Tensor& source) {
  Tensor copy = Tensor::empty(source.dtype(), source.shape());
  copyInto(copy, source);
  return copy;
}

Tensor contiguous(const Tensor& source) { return source.isContiguous() ? source : copyOf(source); }

}  // namespace stridewise::kernels
