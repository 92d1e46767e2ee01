#pragma once

#include "graph/ir/program.h"

// Both stages reach into the branches of each If.
namespace stridewise {

/// Folds constants and rewrites weights. The result is right for inputs of any shape, so a graph
/// keeps it in place of the program that it was given, and its weights exist once.
Program prepareForAnyInputs(Program source);

/// Folds, simplifies and fuses, relying on the types of the inputs.
Program optimizeForItsInputs(const Program& prepared);

}  // namespace stridewise
