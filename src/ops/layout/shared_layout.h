#pragma once

#include "ops/core/outputs.h"

namespace stridewise {

/// The axes of [batch, channels, spatial...] with the channels innermost.
Permutation channelsLastOrder(size_t rank);

/// Makes output 0, channels-last if a graph allows it and the first `count` inputs are. That is how
/// convolutions leave their results, and how the next one wants its input.
const Tensor& allocateInSharedLayout(Inputs in, size_t count, Outputs& out);

}  // namespace stridewise
