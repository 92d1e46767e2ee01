#pragma once

#include "kernels/simd.h"

namespace stridewise::kernels {

/// The larger of `x` and `bound`, or `x` if either is NaN. One instruction on wasm and x86.
template <class V>
HWY_INLINE V atLeast(V x, V bound) {
#if HWY_ARCH_WASM || HWY_ARCH_X86
  if constexpr (HWY_TARGET != HWY_EMU128) return hn::Max(bound, x);
#endif
  return hn::IfThenElse(hn::Lt(x, bound), bound, x);
}

/// The smaller of `x` and `bound`, or `x` if either is NaN.
template <class V>
HWY_INLINE V atMost(V x, V bound) {
#if HWY_ARCH_WASM || HWY_ARCH_X86
  if constexpr (HWY_TARGET != HWY_EMU128) return hn::Min(bound, x);
#endif
  return hn::IfThenElse(hn::Lt(bound, x), bound, x);
}

/// Hides where a pointer came from. LLVM otherwise rewrites a loop's pointers as sums of one
/// counter, which costs wasm an addition before every load in place of a constant offset.
template <class T>
HWY_INLINE void keepAsPointer([[maybe_unused]] T*& pointer) {
#if HWY_ARCH_WASM
  asm("" : "+r"(pointer));
#endif
}

}  // namespace stridewise::kernels
