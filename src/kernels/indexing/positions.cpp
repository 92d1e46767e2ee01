#include "kernels/indexing/positions.h"

#include "kernels/indexing/offset_reader.h"

namespace stridewise::kernels {

std::optional<Index> findBadIndex(const Tensor& indices, Index size) {
  const IndexedAxis axis{size, 1};
  OffsetReader reader(indices, axis);
  Walk walk(indices.shape(), {&indices});
  std::optional<Index> found;
  Index position = 0;
  forEachBlock(walk, OffsetReader::kMaxCount, [&](const WalkBlock& block) {
    if (!found && reader.read(block) == nullptr) found = position + reader.firstBad();
    position += block.size();
  });
  return found;
}

void addOffsets(const Tensor& offsets, const Tensor& indices, IndexedAxis axis) {
  auto* sums = offsets.data<int32_t>();
  OffsetReader reader(indices, axis);
  Walk walk(offsets.shape(), {&indices});
  forEachBlock(walk, OffsetReader::kMaxCount, [&](const WalkBlock& block) {
    const int32_t* const own = reader.read(block);
    const Index count = block.size();
    for (Index i = 0; i < count; ++i) sums[i] += own[i];
    sums += count;
  });
}

}  // namespace stridewise::kernels
