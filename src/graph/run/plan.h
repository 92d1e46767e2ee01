#pragma once

#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "graph/run/inference_cache.h"

namespace stridewise {

/// For each output, whether it is needed; empty if all are.
using Wanted = std::vector<uint8_t>;

/// A typed program with all that a run need not work out again. It serves feeds of any sizes that
/// fit its types, and owns the plans of its subgraphs.
class Plan {
 public:
  /// If it `fuses`, shape arithmetic and elementwise nodes are joined into larger steps.
  Plan(Program program, bool fuses);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan();

  /// The outputs, in any layout; they may share storage with feeds, constants and each other, and
  /// those not wanted are null. A feed that nothing else holds may be overwritten. If given,
  /// `seconds` gains the time of each step at the index of its node's `origin`.
  std::vector<Tensor> run(std::vector<Tensor> feeds, const Wanted& wanted = {},
                          std::span<double> seconds = {});

 private:
  using TensorPointers = SmallVector<const Tensor*, 3>;

  struct Step {
    /// Constants, or slots.
    TensorPointers inputs;
    TensorPointers variables;
    /// Null if `types` hold in every run, or the operator checks itself.
    InferenceCache* inference = nullptr;
    Types types;
    uint32_t expiringInputs = 0;
    /// Whether the outputs that were last wanted need it.
    bool isNeeded = true;
    /// Values that nothing reads after this step.
    ValueIds released;
    /// Each is made when its subgraph first runs.
    std::vector<std::unique_ptr<Plan>> subplans;
  };

  class Subplans;

  void connect(const Node& node, Step& step);
  void scheduleReleases();
  void select(const Wanted& wanted);
  void runStep(const Node& node, Step& step, Subgraphs* subgraphs);
  void runSteps(std::span<double> seconds);

  Program program_;
  bool fuses_;
  std::vector<Tensor> slots_;
  std::vector<Step> steps_;
  std::unordered_map<std::string, InferenceCache> inferences_;
  Wanted wanted_;
  /// For each value; empty if all outputs are wanted.
  std::vector<uint8_t> isNeeded_;
};

}  // namespace stridewise
