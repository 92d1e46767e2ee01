#pragma once

#include <span>
#include <string_view>

#include "ops/core/op.h"

namespace stridewise {

/// An operator that JavaScript can call by name.
struct RegisteredOp {
  std::string_view name;
  Op (*read)(MessageReader& attributes);
};

std::span<const RegisteredOp> registeredOps();

}  // namespace stridewise
