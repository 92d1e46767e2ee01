#pragma once

#include <string>
#include <vector>

#include "graph/ir/builder.h"
#include "graph/run/graph.h"
#include "support/testing.h"

namespace stridewise::testing {

/// Builds a program in few words.
class Sketch {
 public:
  /// Named x0, x1 and so on.
  ValueId input(Dims dims, DType dtype = DType::Float32) { return input({dtype, std::move(dims)}); }
  ValueId input(Type type);
  ValueId constant(Tensor tensor) { return builder_.addConstant("constant", std::move(tensor)); }
  ValueId ints(const Ints& values) { return constant(Tensor::ofInts(values)); }
  /// A weak scalar.
  ValueId number(double value) { return builder_.addScalar(value); }
  /// The node's first output.
  ValueId operator()(const Op& op, ValueIds inputs) {
    return builder_.add(op, std::move(inputs))[0];
  }

  std::string typeOf(ValueId id) { return text(builder_.program().values[id].type); }

  /// A copy of the program so far, with these outputs.
  Program program(const ValueIds& outputs);
  Graph graph(const ValueIds& outputs, bool optimize = true) {
    return Graph(program(outputs), optimize);
  }

 private:
  Builder builder_;
};

/// An If on the input x1, whose branches both capture the input x0.
Program branching(const Type& captured, Program thenBranch, Program elseBranch);

/// The operators of the nodes, such as "Conv Relu".
std::string opsOf(const Graph& graph);

/// Runs on one feed per input, in order.
std::vector<Tensor> runOn(Graph& graph, const std::vector<Tensor>& feeds);

/// The first `difference` between the outputs with and without optimisation; empty if there is
/// none.
std::string optimizationChanges(const Program& program, const std::vector<Tensor>& feeds,
                                double tolerance = 0);

}  // namespace stridewise::testing
