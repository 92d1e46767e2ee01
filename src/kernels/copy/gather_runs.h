#pragma once

#include <cstddef>
#include <cstdint>

#include "base/index.h"

// Like `gatherOffsets`, but each of the `count` offsets gives a run of the target.
namespace stridewise::kernels {

/// `runBytes`, at least 16, from each offset. Items may have any size.
void gatherRuns(std::byte* target, const std::byte* source, const int32_t* offsets, Index count,
                size_t itemSize, size_t runBytes);

/// `runBytes` of copies of the item at each offset. It may write 15 bytes past the last run.
void spreadItems(std::byte* target, const std::byte* source, const int32_t* offsets, Index count,
                 size_t itemSize, size_t runBytes);

}  // namespace stridewise::kernels
