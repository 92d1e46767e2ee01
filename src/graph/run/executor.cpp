#include "graph/run/executor.h"

#include <algorithm>

#include "graph/ir/rebuild.h"
#include "graph/optimize/widen_halves.h"
#include "ops/control/if.h"

namespace stridewise {
namespace {

/// A loose plan gives way to one of its own for a shape that has come this often.
constexpr uint32_t kRunsBeforeSpecialising = 3;

void numberNodes(Program& program, NodeId& count) {
  for (Node& node : program.nodes) {
    node.origin = count++;
    for (Program& subgraph : node.subgraphs) numberNodes(subgraph, count);
  }
}

bool leavesSizesToDecide(const Program& program) {
  return std::ranges::any_of(program.nodes, [&](const Node& node) {
    if (node.op.as<If>() != nullptr && program.values[node.inputs[0]].contents) return true;
    return std::ranges::any_of(node.subgraphs, leavesSizesToDecide) ||
           std::ranges::any_of(node.outputs, [&](ValueId id) {
             return !program.values[id].type.ranked && !program.values[id].type.isContainer();
           });
  });
}

}  // namespace

Executor::Executor(Program program, bool optimize, bool widens)
    : program_(std::move(program)), optimize_(optimize), widens_(widens) {
  numberNodes(program_, nodeCount_);
  for (size_t i = 0; i < program_.inputs.size(); ++i) {
    const Type& type = program_.values[program_.inputs[i]].type;
    if (!type.ranked && !type.isContainer()) unranked_.push_back(i);
  }
}

Program Executor::lowered(const std::vector<Type>& inputs) const {
  if (optimize_) return rebuild(program_, inputs, Simplify::ForTheseInputs);
  Program program = rebuild(program_, inputs, Simplify::ExpansionsOnly);
  if (widens_ && widenHalves(program)) return rebuild(program, Simplify::ExpansionsOnly);
  return program;
}

std::vector<Type> Executor::exactTypes(std::span<const Tensor> feeds) const {
  std::vector<Type> types = inputTypesOf(program_);
  for (size_t i = 0; i < feeds.size(); ++i) {
    if (feeds[i] && !types[i].isContainer()) types[i] = feeds[i].type();
  }
  return types;
}

Plan& Executor::planFor(std::span<const Tensor> feeds) {
  Recent<Planned>::Key key;
  for (const size_t i : unranked_) key.push_back(static_cast<int32_t>(feeds[i].rank()));
  Planned& general = byRanks_.touch(key);
  if (!general.plan) {
    std::vector<Type> types = inputTypesOf(program_);
    for (const size_t i : unranked_) types[i] = Type::ofRank(types[i].dtype, feeds[i].rank());
    Program program = optimize_ && unranked_.empty() ? program_ : lowered(types);
    general.isLoose =
        optimize_ && !std::ranges::all_of(types, &Type::isStatic) && leavesSizesToDecide(program);
    general.plan = std::make_unique<Plan>(std::move(program), optimize_);
  }
  if (!general.isLoose) return *general.plan;

  for (const Tensor& feed : feeds) {
    for (const Index size : feed.shape()) key.push_back(static_cast<int32_t>(size));
  }
  Planned& exact = byShapes_.touch(key);
  if (!exact.plan && ++exact.runs == kRunsBeforeSpecialising) {
    try {
      exact.plan = std::make_unique<Plan>(lowered(exactTypes(feeds)), true);
    } catch (const Error&) {
      // What is wrong may lie in an output that this run does not want.
      return *general.plan;
    }
  }
  return exact.plan ? *exact.plan : *general.plan;
}

std::vector<Tensor> Executor::run(std::span<const Tensor> feeds, const Wanted& wanted) {
  try {
    return planFor(feeds).run({feeds.begin(), feeds.end()}, wanted);
  } catch (const Error& error) {
    // A step may stand for several nodes. Inference on these sizes names the one at fault.
    if (error.code() == ErrorCode::Shape && optimize_ && wanted.empty()) {
      rebuild(program_, exactTypes(feeds), Simplify::Nothing);
    }
    throw;
  }
}

std::vector<double> Executor::profile(std::span<const Tensor> feeds) const {
  std::vector<double> seconds(nodeCount_);
  Plan(lowered(exactTypes(feeds)), false).run({feeds.begin(), feeds.end()}, {}, seconds);
  for (double& own : seconds) own = std::max(own, 0.0);
  return seconds;
}

}  // namespace stridewise
