#pragma once

#include <hwy/highway.h>

#include "base/index.h"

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
