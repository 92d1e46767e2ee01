#pragma once

#include "graph/ir/program.h"

// The three lists of passes. Each pass has a file of its own in this folder.
namespace stridewise {

/// Run once on a graph's source. They read constants, and may not rely on any inferred shape.
void rewriteWeights(Program& program);

/// Run on a program that is simplified for the declared types of its inputs.
void fuse(Program& program);

/// Run on a plan. Users never see its nodes.
void fusePlan(Program& program);

}  // namespace stridewise
