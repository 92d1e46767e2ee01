#pragma once

#include <hwy/highway.h>

#include "base/index.h"

/// Keeps the compiler from unrolling or vectorising a loop, which would only add to the download.
#ifdef __clang__
#define STRIDEWISE_PLAIN_LOOP _Pragma("clang loop unroll(disable) vectorize(disable)")
#else
#define STRIDEWISE_PLAIN_LOOP
#endif

namespace stridewise::kernels {

namespace hn = hwy::HWY_NAMESPACE;

/// Vectors have 128 bits on every target, so native tests cover the lengths that wasm runs.
template <class T>
using Tag = hn::Full128<T>;

template <class T>
using Vec = hn::Vec<Tag<T>>;

template <class T>
inline constexpr Index kLanes = 16 / sizeof(T);

}  // namespace stridewise::kernels
