#pragma once

#include "graph/ir/program.h"

namespace stridewise {

/// Makes arithmetic on float16 take and give float32, as in ONNX Runtime, so that a square or a sum
/// on the way cannot overflow. Outputs, explicit casts and data that is only moved stay float16.
/// Says whether it changed anything, in which case the program must be rebuilt to have types again.
bool widenHalves(Program& program);

}  // namespace stridewise
