#pragma once

#include <vector>

#include "graph/ir/program.h"

// Both stages reach into subgraphs.
namespace stridewise {

/// Folds constants and rewrites weights. The result is right for inputs of any type, so a graph
/// keeps it in place of the program that it was given, and its weights exist once.
Program prepareForAnyInputs(Program source);

/// Folds, simplifies and fuses, relying on the types of the inputs. With `widens`, float16
/// intermediates become float32.
Program optimizeForInputs(const Program& prepared, const std::vector<Type>& inputs, bool widens);

}  // namespace stridewise
