#pragma once

#include "graph/ir/program.h"

namespace stridewise {

/// Turns into an `Append` each Concat that keeps a cache: it adds to an input along an axis of open
/// size, and its result is both read and given out.
void growCaches(Program& program);

}  // namespace stridewise
