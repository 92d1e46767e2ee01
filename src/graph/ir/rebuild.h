#pragma once

#include <cstdint>
#include <vector>

#include "graph/ir/program.h"

namespace stridewise {

enum class Simplify : uint8_t {
  /// Only infer.
  Nothing,
  /// Also fold what is constant, and drop what is dead, whatever the types of the inputs.
  ForAnyInputs,
  /// Also use those types: fold shapes, inline decided branches, and drop identities and repeats.
  ForTheseInputs,
};

/// Adds the nodes of `source` to a new program, in one pass. Its inputs have the types and contents
/// of `inputs`, one for each.
Program rebuild(const Program& source, Operands inputs, Simplify level);

Program rebuild(const Program& source, const std::vector<Type>& inputs, Simplify level);

/// With the types that its inputs have.
Program rebuild(const Program& source, Simplify level);

/// Drops the nodes and constants that no output needs, and renumbers the values.
void removeDeadNodes(Program& program);

}  // namespace stridewise
