#pragma once

#include "graph/ir/program.h"

namespace stridewise {

/// Joins elementwise nodes of one shape into `ElementwiseChain`s. A node joins a chain that
/// holds all of its readers, so nothing is computed twice and each chain has one result.
void chainElementwise(Program& program);

}  // namespace stridewise
