#include "tensor/storage.h"

#include <algorithm>
#include <limits>
#include <memory>
#include <new>

#include "base/error.h"

namespace stridewise {
namespace {

/// Large tensors start on a page. Otherwise a result lies just past its inputs modulo 4 KiB, and
/// the processor takes each load of a streaming loop for one that depends on the last store.
constexpr size_t alignmentFor(uint64_t bytes) { return bytes >= uint64_t{128} * 1024 ? 4096 : 64; }

thread_local size_t liveStorageBytes = 0;
thread_local size_t peakStorageBytes = 0;

}  // namespace

// There is no pool: a wasm heap never returns pages, so malloc's free lists already are one.
Storage::Storage(uint64_t bytes) {
  const size_t alignment = alignmentFor(bytes);
  const size_t overhead = sizeof(Block) + alignment;
  const auto size = static_cast<size_t>(bytes);
  void* const memory = bytes <= std::numeric_limits<size_t>::max() - overhead
                           ? ::operator new(size + overhead, std::nothrow)
                           : nullptr;
  if (memory == nullptr)
    fail(ErrorCode::Memory, "out of memory: cannot allocate ", bytes, " bytes");
  void* data = static_cast<Block*>(memory) + 1;
  size_t space = size + alignment;
  std::align(alignment, size, data, space);
  block_ = new (memory) Block{1, size, static_cast<std::byte*>(data)};
  liveStorageBytes += size;
  peakStorageBytes = std::max(peakStorageBytes, liveStorageBytes);
}

void Storage::release(Block* block) {
  if (block->destroy != nullptr) block->destroy(block->data);
  liveStorageBytes -= block->bytes;
  ::operator delete(block);
}

size_t Storage::liveBytes() { return liveStorageBytes; }

size_t Storage::takePeakBytes() { return std::exchange(peakStorageBytes, liveStorageBytes); }

}  // namespace stridewise
