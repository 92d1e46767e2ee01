#pragma once

#include "graph/ir/program.h"

namespace stridewise {

/// Lays out the constant weights of a model and its subgraphs as their kernels read them. Each is
/// packed once for all its readers, where it lies, and stays as narrow as it was.
void packWeights(Program& model);

}  // namespace stridewise
