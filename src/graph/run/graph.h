#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "graph/run/executor.h"
#include "graph/run/feeds.h"

namespace stridewise {

/// A program that has been checked, inferred and optimised, ready to run.
class Graph {
 public:
  struct Retyped {
    std::string name;
    Type type;
  };

  /// Throws, naming the node, for what is provably wrong.
  explicit Graph(Program source, bool optimize = true);

  /// What is left after optimisation.
  const Program& program() const { return executor_.program(); }

  /// The outputs in the program's order: row-major, and sharing storage with nothing.
  std::vector<Tensor> run(std::span<const Feed> feeds);

  /// The seconds that each node of `program()` takes.
  std::vector<double> profile(std::span<const Feed> feeds) const;

  /// A copy with those inputs retyped, inferred and optimised again. It shares the constants.
  Graph withInputs(std::span<const Retyped> inputs) const;

 private:
  struct Prepared {
    Program program;
  };

  Graph(Prepared source, bool optimize);

  Program source_;
  bool optimize_;
  Executor executor_;
};

}  // namespace stridewise
