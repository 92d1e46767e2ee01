#pragma once

#include <array>
#include <memory>

#include "graph/ir/program.h"

namespace stridewise {

class Executor;

/// Runs one of two programs. Inputs: a bool with one element, then the values that the branches
/// capture, which are the inputs of both.
class If {
 public:
  static constexpr std::string_view kName = "If";

  /// `optimize` says whether a branch is simplified further for the shapes of each run.
  If(Program thenBranch, Program elseBranch, bool optimize = false);

  /// What holds of both branches. One that cannot take these inputs cannot be the one that runs.
  Types infer(Operands in) const;
  /// Needs no `infer` before it, which would go through both branches.
  void run(Inputs in, Outputs& out) const;

  const Program& branch(bool condition) const;

 private:
  /// Indexed by the condition.
  std::array<std::shared_ptr<Executor>, 2> branches_;
};

}  // namespace stridewise
