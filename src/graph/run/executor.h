#pragma once

#include <memory>
#include <span>
#include <vector>

#include "graph/run/plan.h"

namespace stridewise {

/// Runs a program, and keeps the plans for the shapes that it saw last.
class Executor {
 public:
  static constexpr size_t kMostPlans = 8;

  /// Without `optimize`, a plan runs every node as it stands.
  Executor(Program program, bool optimize) : program_(std::move(program)), optimize_(optimize) {}

  const Program& program() const { return program_; }

  /// As `Plan::run`, for one feed per input.
  std::vector<Tensor> run(std::span<const Tensor> feeds);

  /// The seconds that each node takes. Elementwise chains are not formed, so that each has its own.
  std::vector<double> profile(std::span<const Tensor> feeds) const;

 private:
  Program specialise(std::span<const Tensor> feeds) const;

  Program program_;
  bool optimize_;
  /// The most recently used first.
  std::vector<std::unique_ptr<const Plan>> plans_;
};

}  // namespace stridewise
