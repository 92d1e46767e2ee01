#pragma once

#include "kernels/simd.h"

namespace stridewise::kernels {

/// Hides where a pointer came from. LLVM otherwise rewrites a loop's pointers as sums of one
/// counter, which costs wasm an addition before every load in place of a constant offset.
template <class T>
HWY_INLINE void keepAsPointer([[maybe_unused]] T*& pointer) {
#if HWY_ARCH_WASM
  asm("" : "+r"(pointer));
#endif
}

}  // namespace stridewise::kernels
