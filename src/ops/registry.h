#pragma once

#include <span>

#include "ops/core/message_reader.h"
#include "ops/core/op.h"

namespace stridewise {

/// Reads the attributes of an operator that JavaScript can call.
using RegisteredOp = Op (*)(MessageReader& attributes);

/// JavaScript names one by its place here: scripts/generate reads the list.
std::span<const RegisteredOp> registeredOps();

}  // namespace stridewise
