#include "tensor/storage.h"

#include <algorithm>
#include <limits>
#include <memory>
#include <new>

#include "base/error.h"

namespace stridewise {
namespace {

constexpr size_t kStorageAlignment = 64;

thread_local size_t liveStorageBytes = 0;
thread_local size_t peakStorageBytes = 0;

}  // namespace

// There is no pool: a wasm heap never returns pages, so malloc's free lists already are one.
Storage::Storage(uint64_t bytes) {
  constexpr size_t kOverhead = sizeof(Block) + kStorageAlignment;
  const auto size = static_cast<size_t>(bytes);
  void* const memory = bytes <= std::numeric_limits<size_t>::max() - kOverhead
                           ? ::operator new(size + kOverhead, std::nothrow)
                           : nullptr;
  if (memory == nullptr)
    fail(ErrorCode::Memory, "out of memory: cannot allocate ", bytes, " bytes");
  void* data = static_cast<Block*>(memory) + 1;
  size_t space = size + kStorageAlignment;
  std::align(kStorageAlignment, size, data, space);
  block_ = new (memory) Block{1, size, static_cast<std::byte*>(data)};
  liveStorageBytes += size;
  peakStorageBytes = std::max(peakStorageBytes, liveStorageBytes);
}

void Storage::release(Block* block) {
  liveStorageBytes -= block->bytes;
  ::operator delete(block);
}

size_t Storage::liveBytes() { return liveStorageBytes; }

size_t Storage::takePeakBytes() { return std::exchange(peakStorageBytes, liveStorageBytes); }

}  // namespace stridewise
