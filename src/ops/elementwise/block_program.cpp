#include "ops/elementwise/block_program.h"

namespace stridewise {

BlockProgram::Value BlockProgram::add(const Step& step) {
  if (step.action != Action::Read) steps_[step.a].lastReader = steps_.size();
  if (step.b) steps_[*step.b].lastReader = steps_.size();
  steps_.push_back(step);
  return {steps_.size() - 1, step.kernel.result};
}

BlockProgram::Value BlockProgram::input(size_t position, DType dtype) {
  return add({Action::Read, {nullptr, dtype, dtype, dtype}, position});
}

BlockProgram::Value BlockProgram::addConversion(Value x, DType dtype) {
  return add({Action::Convert, {nullptr, x.dtype, x.dtype, dtype}, x.step});
}

BlockProgram::Value BlockProgram::convert(Value x, DType dtype) {
  return x.dtype == dtype ? x : addConversion(x, dtype);
}

BlockProgram::Value BlockProgram::apply(const kernels::RowKernel& kernel, Value a,
                                        std::optional<Value> b, float alpha, float beta) {
  Step step{Action::Apply, kernel, convert(a, kernel.a).step, std::nullopt, alpha, beta};
  if (b) step.b = convert(*b, kernel.b).step;
  return add(step);
}

void BlockProgram::finish(Value result) {
  // The last step is the one that writes the result.
  if (result.step + 1 != steps_.size() || steps_.back().action == Action::Read) {
    addConversion(result, result.dtype);
  }
  // From the end, a value holds a slot from its last reader back to the step that makes it.
  constexpr size_t kUnread = SIZE_MAX;
  for (Step& step : steps_) step.slot = kUnread;
  SmallVector<size_t, 6> vacant;
  const auto reserve = [&](Step& step) {
    if (step.action == Action::Read || step.slot != kUnread) return;
    if (vacant.empty()) vacant.push_back(slotCount_++);
    step.slot = vacant.back();
    vacant.pop_back();
  };
  for (size_t i = steps_.size(); i-- > 0;) {
    Step& step = steps_[i];
    if (step.action == Action::Read) continue;
    const bool isLast = i + 1 == steps_.size();
    if (!isLast) reserve(step);
    reserve(steps_[step.a]);
    if (step.b) reserve(steps_[*step.b]);
    if (!isLast) vacant.push_back(step.slot);
  }
}

}  // namespace stridewise
