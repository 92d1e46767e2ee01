#include "ops/core/outputs.h"

namespace stridewise {

const Tensor& Outputs::allocate(size_t i) {
  return tensors_[i] = Tensor::empty(dtype(i), shape(i));
}

const Tensor& Outputs::set(size_t i, Tensor tensor) { return tensors_[i] = std::move(tensor); }

bool Outputs::mayOverwrite(Inputs inputs, size_t i) const {
  return i < 32 && ((freedom_.expiringInputs >> i) & 1U) != 0 && inputs[i].storage().isUnique() &&
         inputs[i].isDense();
}

const Tensor& Outputs::allocateElementwise(Inputs inputs) {
  if (!allowsAnyLayout()) return allocate();
  const Extents sizes = shape();
  const Tensor* model = nullptr;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs.has(i) || inputs[i].shape() != sizes) continue;
    if (inputs[i].dtype() == dtype() && mayOverwrite(inputs, i)) return set(0, inputs[i]);
    if (model == nullptr && inputs[i].isDense()) model = &inputs[i];
  }
  if (model == nullptr || model->isContiguous()) return set(0, Tensor::empty(dtype(), sizes));
  return set(0, Tensor::empty(dtype(), sizes, model->memoryOrder()));
}

}  // namespace stridewise
