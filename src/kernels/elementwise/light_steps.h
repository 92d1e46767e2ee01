#pragma once

#include <span>

#include "kernels/elementwise/row_kernel.h"

// A float32 function of an instruction or two spends its time loading and storing. Several in a row
// are therefore interpreted on a batch of elements that stays in registers.
namespace stridewise::kernels {

inline constexpr Index kLightBatch = 2 * kGroup;

struct LightStep {
  LightOp op;
  /// Of a binary `op`; the running value is the other one.
  Stream operand;
};

/// The same function with the running value as its second argument, or `None`.
LightOp withOperandsSwapped(LightOp op);

/// Applies the steps in turn to `first`. `count` is a multiple of `kLightBatch`. `out` may be any
/// of the streams that do not repeat.
void runLightSteps(std::byte* out, Stream first, std::span<const LightStep> steps, Index count);

}  // namespace stridewise::kernels
