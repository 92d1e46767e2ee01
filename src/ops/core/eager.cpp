#include "ops/core/eager.h"

namespace stridewise {

Types inferFor(const Op& op, Inputs inputs) {
  SmallVector<Operand, 4> operands;
  SmallVector<const Operand*, 4> pointers(inputs.size());
  operands.reserve(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs.has(i)) continue;
    const Tensor& input = inputs[i];
    Operand& operand = operands.emplace_back();
    operand.dtype = input.dtype();
    operand.dims.append(input.shape().begin(), input.shape().end());
    operand.value = &input;
    pointers[i] = &operand;
  }
  return op.infer(pointers);
}

Tensors evaluateAll(const Op& op, Inputs inputs) {
  const Types types = inferFor(op, inputs);
  Outputs outputs(types);
  op.run(inputs, outputs);
  return outputs.take();
}

Tensors evaluateAll(const Op& op, std::initializer_list<Tensor> inputs) {
  SmallVector<const Tensor*, 4> pointers;
  for (const Tensor& input : inputs) pointers.push_back(input ? &input : nullptr);
  return evaluateAll(op, pointers);
}

Tensor evaluate(const Op& op, std::initializer_list<Tensor> inputs) {
  return std::move(evaluateAll(op, inputs).front());
}

}  // namespace stridewise
