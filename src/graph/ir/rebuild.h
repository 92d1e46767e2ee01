#pragma once

#include <vector>

#include "graph/ir/program.h"

namespace stridewise {

enum class Simplify : uint8_t {
  /// Only infer.
  Nothing,
  /// Also expand what can be.
  ExpansionsOnly,
  /// Also fold what is constant, and drop what is dead, whatever the types of the inputs.
  ForAnyInputs,
  /// Also use those types: fold shapes, inline decided branches, and drop identities and repeats.
  ForTheseInputs,
};

/// Adds the nodes of `source` and of its subgraphs to a new program, in one pass.
Program rebuild(const Program& source, const std::vector<Type>& inputs, Simplify level);

/// With the types that its inputs have.
Program rebuild(const Program& source, Simplify level);

/// The same for a subgraph, of whose inputs more may be known.
Program rebuildSubgraph(const Program& source, Operands inputs, Simplify level);

std::vector<Type> inputTypesOf(const Program& program);

/// How many programs have been rebuilt on this thread. It is the main cost of a load, and of a run
/// that has no plan yet.
size_t rebuildCount();

}  // namespace stridewise
