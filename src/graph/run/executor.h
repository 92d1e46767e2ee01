#pragma once

#include <memory>
#include <span>
#include <vector>

#include "graph/run/plan.h"
#include "graph/run/recent.h"

namespace stridewise {

/// Runs a typed program. One plan serves all shapes, or all of one rank where an input has none.
class Executor {
 public:
  /// Without `optimize`, a plan runs every node as it stands; with `widens`, in float32.
  Executor(Program program, bool optimize, bool widens);

  /// Its nodes' origins count them, each before those of its subgraphs.
  const Program& program() const { return program_; }

  /// As `Plan::run`, for one feed per input.
  std::vector<Tensor> run(std::span<const Tensor> feeds, const Wanted& wanted);

  /// The seconds that each node takes, less those of its subgraphs. Elementwise chains are not
  /// formed, so that each node has its own.
  std::vector<double> profile(std::span<const Tensor> feeds) const;

 private:
  struct Planned {
    std::unique_ptr<Plan> plan;
    /// Whether it leaves to each run what known sizes would decide: a rank, a branch or an
    /// expansion.
    bool isLoose = false;
    uint32_t runs = 0;
  };

  Plan& planFor(std::span<const Tensor> feeds);
  Program lowered(const std::vector<Type>& inputs) const;
  std::vector<Type> exactTypes(std::span<const Tensor> feeds) const;

  Program program_;
  bool optimize_;
  bool widens_;
  NodeId nodeCount_ = 0;
  /// The inputs whose rank is not declared.
  std::vector<size_t> unranked_;
  Recent<Planned> byRanks_;
  Recent<Planned> byShapes_;
};

}  // namespace stridewise
