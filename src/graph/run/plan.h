#pragma once

#include <span>
#include <vector>

#include "graph/ir/program.h"

namespace stridewise {

/// A program specialised to the shapes of its feeds, with all that a run need not work out again.
class Plan {
 public:
  explicit Plan(Program specialised);

  bool fits(std::span<const Tensor> feeds) const;

  /// The outputs, in any layout; they may share storage with feeds, constants and each other. If
  /// given, `seconds` gains the time of each step at the index of its node's `origin`.
  std::vector<Tensor> run(std::span<const Tensor> feeds, std::span<double> seconds = {}) const;

 private:
  struct Step {
    Types types;
    /// Whether data decides a size, or something else that `infer` checks.
    bool infersAgain = false;
    uint32_t expiringInputs = 0;
    /// Values that nothing reads after this step.
    ValueIds released;
  };

  void runStep(const Node& node, const Step& step, std::vector<Tensor>& slots) const;

  Program program_;
  std::vector<Step> steps_;
};

}  // namespace stridewise
