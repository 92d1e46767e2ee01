#pragma once

#include <cstddef>

#include "base/index.h"

namespace stridewise::kernels {

/// `target[i] = source[offsets[i]]`, for offsets that are known to be in range.
void gatherOffsets(std::byte* target, const std::byte* source, const Index* offsets, Index count,
                   size_t itemSize);

}  // namespace stridewise::kernels
