#pragma once

#include <cstddef>
#include <cstdint>

#include "base/index.h"

namespace stridewise::kernels {

/// `target[i] = source[offsets[i]]`, for offsets that are known to be in range. Items have 1, 2, 4
/// or 8 bytes, and need not be aligned.
void gatherOffsets(std::byte* target, const std::byte* source, const int32_t* offsets, Index count,
                   size_t itemSize);

}  // namespace stridewise::kernels
