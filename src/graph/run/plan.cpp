#include "graph/run/plan.h"

#include <chrono>

#include "graph/run/if.h"
#include "ops/core/eager.h"

namespace stridewise {
namespace {

bool dependsOnData(const Program& program, const Node& node) {
  if (node.op.as<If>() != nullptr) return false;
  const auto hasOpenType = [&](ValueId id) { return !program.values[id].type.isStatic(); };
  const auto mayBeAttribute = [&](ValueId id) {
    const Type& type = program.values[id].type;
    return program.constantOf(id) == nullptr && isInteger(type.dtype) && type.rank() <= 1;
  };
  return std::ranges::any_of(node.outputs, hasOpenType) ||
         std::ranges::any_of(node.inputs, [&](ValueId id) {
           return id != kNoValue && (hasOpenType(id) || mayBeAttribute(id));
         });
}

}  // namespace

Plan::Plan(Program specialised) : program_(std::move(specialised)), steps_(program_.nodes.size()) {
  std::vector<uint8_t> isReadLater(program_.values.size());
  for (const Program::Output& output : program_.outputs) isReadLater[output.value] = 1;
  for (size_t index = steps_.size(); index-- > 0;) {
    const Node& node = program_.nodes[index];
    Step& step = steps_[index];
    step.infersAgain = dependsOnData(program_, node);
    for (const ValueId id : node.outputs) {
      step.types.push_back(program_.values[id].type);
      if (isReadLater[id] == 0) step.released.push_back(id);
    }
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      const ValueId id = node.inputs[i];
      if (id == kNoValue || isReadLater[id] != 0 || program_.constantOf(id) != nullptr) continue;
      step.released.push_back(id);
      // Overwriting a value that is also another input would change that input as it is read.
      if (i < 32 && std::ranges::count(node.inputs, id) == 1) step.expiringInputs |= 1U << i;
    }
    for (const ValueId id : step.released) isReadLater[id] = 1;
  }
}

bool Plan::fits(std::span<const Tensor> feeds) const {
  for (size_t i = 0; i < feeds.size(); ++i) {
    if (program_.values[program_.inputs[i]].type != feeds[i].type()) return false;
  }
  return true;
}

void Plan::runStep(const Node& node, const Step& step, std::vector<Tensor>& slots) const {
  SmallVector<const Tensor*, 8> inputs;
  for (const ValueId id : node.inputs) {
    const Tensor* constant = program_.constantOf(id);
    inputs.push_back(id == kNoValue || constant != nullptr ? constant : &slots[id]);
  }
  try {
    const Types inferred = step.infersAgain ? inferFor(node.op, inputs) : Types();
    Outputs outputs(step.infersAgain ? inferred : step.types, {true, step.expiringInputs});
    node.op.run(inputs, outputs);
    Tensors results = outputs.take();
    for (size_t i = 0; i < node.outputs.size(); ++i) slots[node.outputs[i]] = std::move(results[i]);
  } catch (const Error& error) {
    failAtNode(node.op, node.name, error);
  }
  for (const ValueId id : step.released) slots[id] = Tensor();
}

std::vector<Tensor> Plan::run(std::span<const Tensor> feeds, std::span<double> seconds) const {
  // The caller's own reference to each feed keeps operators from overwriting it.
  std::vector<Tensor> slots(program_.values.size());
  for (size_t i = 0; i < feeds.size(); ++i) slots[program_.inputs[i]] = feeds[i];

  using Clock = std::chrono::steady_clock;
  for (size_t index = 0; index < steps_.size(); ++index) {
    const Node& node = program_.nodes[index];
    const Clock::time_point start = seconds.empty() ? Clock::time_point() : Clock::now();
    runStep(node, steps_[index], slots);
    if (node.origin < seconds.size()) {
      seconds[node.origin] += std::chrono::duration<double>(Clock::now() - start).count();
    }
  }

  std::vector<Tensor> results;
  for (const Program::Output& output : program_.outputs) {
    const Tensor* constant = program_.constantOf(output.value);
    results.push_back(constant != nullptr ? *constant : slots[output.value]);
  }
  return results;
}

}  // namespace stridewise
