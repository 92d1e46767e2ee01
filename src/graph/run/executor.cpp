#include "graph/run/executor.h"

#include "graph/ir/rebuild.h"
#include "graph/optimize/passes/passes.h"

namespace stridewise {

Program Executor::specialise(std::span<const Tensor> feeds) const {
  std::vector<Type> types;
  for (const Tensor& feed : feeds) types.push_back(feed.type());
  return rebuild(program_, types, optimize_ ? Simplify::ForTheseInputs : Simplify::Nothing);
}

std::vector<Tensor> Executor::run(std::span<const Tensor> feeds) {
  auto found = std::ranges::find_if(plans_, [&](const auto& plan) { return plan->fits(feeds); });
  if (found == plans_.end()) {
    Program specialised = specialise(feeds);
    if (optimize_) fusePlan(specialised);
    auto plan = std::make_unique<const Plan>(std::move(specialised));
    if (plans_.size() == kMostPlans) plans_.pop_back();
    found = plans_.insert(plans_.end(), std::move(plan));
  }
  std::rotate(plans_.begin(), found, found + 1);
  return plans_.front()->run(feeds);
}

std::vector<double> Executor::profile(std::span<const Tensor> feeds) const {
  std::vector<double> seconds(program_.nodes.size());
  Plan(specialise(feeds)).run(feeds, seconds);
  return seconds;
}

}  // namespace stridewise
