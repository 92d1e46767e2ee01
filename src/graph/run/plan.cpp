#include "graph/run/plan.h"

#include <algorithm>
#include <ctime>

#include "graph/ir/rebuild.h"
#include "graph/optimize/passes/passes.h"
#include "graph/run/size_formulas.h"
#include "ops/control/if.h"
#include "ops/core/subgraphs.h"

namespace stridewise {
namespace {

/// std::chrono would bring the text of every system error into the download.
double clockSeconds() {
  std::timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// Whether a run may bring a size, or something else that `infer` checks, that was not yet known.
bool needsInference(const Program& program, const Node& node) {
  const auto hasOpenType = [&](ValueId id) { return !program.values[id].type.isStatic(); };
  return !node.op.traits().checksItself &&
         (std::ranges::any_of(node.outputs, hasOpenType) ||
          std::ranges::any_of(node.inputs, [&](ValueId id) {
            if (id == kNoValue || program.constantOf(id) != nullptr) return false;
            const Type& type = program.values[id].type;
            return hasOpenType(id) || InferenceCache::mayBeAttribute(type.dtype, type.rank());
          }));
}

}  // namespace

/// The subgraphs of one step, during one run of it.
class Plan::Subplans final : public Subgraphs {
 public:
  Subplans(const Plan& plan, const Node& node, Step& step, std::span<double> seconds)
      : plan_(&plan), node_(&node), step_(&step), seconds_(seconds) {
    // Only a branch's outputs are its node's.
    if (plan.isNeeded_.empty() || node.op.as<If>() == nullptr) return;
    for (const ValueId id : node.outputs) wanted_.push_back(plan.isNeeded_[id]);
  }

  Types infer(size_t which, const Types& inputs) override {
    const Program& subgraph = node_->subgraphs[which];
    std::vector<Type> types = inputTypesOf(subgraph);
    std::ranges::copy(inputs, types.begin());
    for (size_t i = 0; i < captured().size(); ++i) {
      Type& type = types[inputs.size() + i];
      if (!type.isContainer()) type = captured()[i]->type();
    }
    const Program typed = rebuild(subgraph, types, Simplify::Nothing);
    Types results;
    for (const Program::Output& output : typed.outputs)
      results.push_back(typed.values[output.value].type);
    return results;
  }

  std::vector<Tensor> run(size_t which, std::vector<Tensor> inputs) override {
    const Program& subgraph = node_->subgraphs[which];
    if (subgraph.failure) throw Error(*subgraph.failure);
    std::unique_ptr<Plan>& subplan = step_->subplans[which];
    if (!subplan) subplan = std::make_unique<Plan>(subgraph, plan_->fuses_);
    inputs.reserve(subgraph.inputs.size());
    for (const Tensor* capture : captured()) inputs.push_back(*capture);
    if (seconds_.empty()) return subplan->run(std::move(inputs), wanted_);
    const double start = clockSeconds();
    std::vector<Tensor> results = subplan->run(std::move(inputs), wanted_, seconds_);
    if (node_->origin < seconds_.size()) seconds_[node_->origin] -= clockSeconds() - start;
    return results;
  }

 private:
  std::span<const Tensor* const> captured() const {
    return {step_->inputs.end() - node_->captureCount, node_->captureCount};
  }

  const Plan* plan_;
  const Node* node_;
  Step* step_;
  std::span<double> seconds_;
  Wanted wanted_;
};

Plan::Plan(Program program, bool fuses) : program_(std::move(program)), fuses_(fuses) {
  if (fuses) {
    evaluateSizesDirectly(program_);
    fusePlan(program_);
  }
  slots_.resize(program_.values.size());
  steps_.resize(program_.nodes.size());
  for (size_t index = 0; index < steps_.size(); ++index)
    connect(program_.nodes[index], steps_[index]);
  scheduleReleases();
}

Plan::~Plan() = default;

void Plan::connect(const Node& node, Step& step) {
  for (const ValueId id : node.inputs) {
    const Tensor* constant = program_.constantOf(id);
    const bool isVariable = id != kNoValue && constant == nullptr;
    step.inputs.push_back(isVariable ? &slots_[id] : constant);
    if (isVariable) step.variables.push_back(&slots_[id]);
  }
  if (needsInference(program_, node)) {
    step.inference = &inferences_[InferenceCache::keyOf(program_, node)];
  } else {
    for (const ValueId id : node.outputs) step.types.push_back(program_.values[id].type);
  }
  step.subplans.resize(node.subgraphs.size());
}

void Plan::scheduleReleases() {
  std::vector<uint8_t> isReadLater(program_.values.size());
  for (const Program::Output& output : program_.outputs) isReadLater[output.value] = 1;
  for (size_t index = steps_.size(); index-- > 0;) {
    const Node& node = program_.nodes[index];
    Step& step = steps_[index];
    for (const ValueId id : node.outputs) {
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

void Plan::select(const Wanted& wanted) {
  Wanted kept = wanted;
  std::vector<uint8_t> isNeeded(wanted.empty() ? 0 : program_.values.size());
  for (size_t i = 0; i < wanted.size(); ++i) isNeeded[program_.outputs[i].value] |= wanted[i];
  for (size_t index = steps_.size(); index-- > 0;) {
    const Node& node = program_.nodes[index];
    steps_[index].isNeeded = wanted.empty() || std::ranges::any_of(node.outputs, [&](ValueId id) {
                               return isNeeded[id] != 0;
                             });
    for (const ValueId id : node.inputs) {
      if (!wanted.empty() && steps_[index].isNeeded && id != kNoValue) isNeeded[id] = 1;
    }
  }
  wanted_ = std::move(kept);
  isNeeded_ = std::move(isNeeded);
}

void Plan::runStep(const Node& node, Step& step, Subgraphs* subgraphs) {
  const Inputs inputs({step.inputs.data(), step.inputs.size() - node.captureCount}, subgraphs);
  Outputs outputs(step.inference != nullptr
                      ? step.inference->typesFor(node.op, inputs,
                                                 {step.variables.data(), step.variables.size()})
                      : step.types,
                  {true, step.expiringInputs});
  node.op.run(inputs, outputs);
  for (size_t i = 0; i < node.outputs.size(); ++i) slots_[node.outputs[i]] = outputs.take(i);
}

void Plan::runSteps(std::span<double> seconds) {
  for (size_t index = 0; index < steps_.size(); ++index) {
    const Node& node = program_.nodes[index];
    Step& step = steps_[index];
    const bool isTimed = node.origin < seconds.size();
    const double start = isTimed ? clockSeconds() : 0;
    try {
      if (step.isNeeded && step.subplans.empty()) {
        runStep(node, step, nullptr);
      } else if (step.isNeeded) {
        Subplans subplans(*this, node, step, seconds);
        runStep(node, step, &subplans);
      }
    } catch (const Error& error) {
      failAtNode(node.op, node.name, error);
    }
    for (const ValueId id : step.released) slots_[id] = Tensor();
    if (isTimed) seconds[node.origin] += clockSeconds() - start;
  }
}

std::vector<Tensor> Plan::run(std::vector<Tensor> feeds, const Wanted& wanted,
                              std::span<double> seconds) {
  if (wanted != wanted_) select(wanted);
  std::vector<Tensor> results(program_.outputs.size());
  for (size_t i = 0; i < feeds.size(); ++i) slots_[program_.inputs[i]] = std::move(feeds[i]);
  try {
    runSteps(seconds);
    for (size_t i = 0; i < results.size(); ++i) {
      const ValueId id = program_.outputs[i].value;
      const Tensor* constant = program_.constantOf(id);
      if (wanted.empty() || wanted[i] != 0)
        results[i] = constant != nullptr ? *constant : slots_[id];
    }
  } catch (...) {
    std::ranges::fill(slots_, Tensor());
    throw;
  }
  for (const ValueId id : program_.inputs) slots_[id] = Tensor();
  for (const Program::Output& output : program_.outputs) slots_[output.value] = Tensor();
  return results;
}

}  // namespace stridewise
