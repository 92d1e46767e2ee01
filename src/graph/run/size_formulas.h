#pragma once

#include "graph/ir/program.h"

namespace stridewise {

/// Replaces each chain of shape arithmetic whose result follows from the sizes of the program's
/// inputs by one step that evaluates its polynomials.
void evaluateSizesDirectly(Program& program);

}  // namespace stridewise
