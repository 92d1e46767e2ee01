#pragma once

#include "kernels/simd/simd.h"

// Barriers against rewrites by LLVM that are slower in wasm. They emit no code.
namespace stridewise::kernels {

/// Hides where a pointer came from. LLVM otherwise rewrites a loop's pointers as sums of one
/// counter, which costs wasm an addition before every load in place of a constant offset.
template <class T>
HWY_INLINE void keepAsPointer([[maybe_unused]] T*& pointer) {
#if HWY_ARCH_WASM
  asm("" : "+r"(pointer));
#endif
}

/// Hides how a vector or mask was computed. LLVM otherwise turns a tree of integer sums or
/// conjunctions into one chain, each step of which waits for the one before.
template <class V>
HWY_INLINE V keepAsTree(V v) {
#if HWY_ARCH_WASM
  asm("" : "+r"(v.raw));
#endif
  return v;
}

}  // namespace stridewise::kernels
