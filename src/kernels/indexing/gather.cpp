#include "kernels/indexing/gather.h"

#include <atomic>

#include "kernels/copy/copy_bytes.h"
#include "kernels/copy/gather_offsets.h"
#include "kernels/indexing/offset_reader.h"
#include "parallel/walk_parts.h"

namespace stridewise::kernels {
namespace {

void gatherRows(std::byte* to, const std::byte* base, size_t width, const int32_t* offsets,
                Index count, size_t rowBytes) {
  for (Index i = 0; i < count; ++i, to += rowBytes) {
    copyBytes(to, advanceBytes(base, offsets[i], width), rowBytes);
  }
}

}  // namespace

bool gather(const Tensor& target, const Lookup& source) {
  const size_t width = target.itemSize();
  Walk walk(target.shape(), {&source.indices, &source.base, &target});
  walk.collapse();
  const Walk::Axis inner = walk.rank() > 0 ? walk.axis(walk.rank() - 1) : Walk::Axis{};
  const bool picksRows =
      inner.stride[OffsetReader::kIndices] == 0 && inner.stride[OffsetReader::kBase] == 1;
  const Index length = picksRows ? walk.takeInner().size : 1;

  const size_t rowBytes = static_cast<size_t>(length) * width;
  std::atomic<bool> valid = true;
  forEachPart(walk, 2 * static_cast<int64_t>(rowBytes) + 8, [&](Walk& part) {
    OffsetReader reader(source.indices, source.axis);
    forEachBlock(part, OffsetReader::kMaxCount, [&](const WalkBlock& block) {
      const int32_t* const offsets = valid ? reader.read(block) : nullptr;
      if (offsets == nullptr) return valid.store(false);
      std::byte* const to = block.at(OffsetReader::kOther, width);
      const std::byte* const base = block.at(OffsetReader::kBase, width);
      if (picksRows) {
        gatherRows(to, base, width, offsets, block.size(), rowBytes);
      } else {
        gatherOffsets(to, base, offsets, block.size(), width);
      }
    });
  });
  return valid;
}

}  // namespace stridewise::kernels
