#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace stridewise {

/// A counted reference to uninitialised, cache-line-aligned bytes. The count is not atomic: tensors
/// that share storage belong to one thread.
class Storage {
 public:
  Storage() = default;
  /// Throws a `Memory` error that gives the byte count.
  explicit Storage(uint64_t bytes);
  Storage(const Storage& other) : block_(other.block_) {
    if (block_ != nullptr) ++block_->references;
  }
  Storage(Storage&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  Storage& operator=(Storage other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~Storage() {
    if (block_ != nullptr && --block_->references == 0) release(block_);
  }

  explicit operator bool() const { return block_ != nullptr; }
  std::byte* data() const { return block_->data; }
  size_t bytes() const { return block_->bytes; }
  bool isUnique() const { return block_->references == 1; }
  /// Has `destroy` called on the bytes before they are freed, for an object that was built in them.
  void destroyWith(void (*destroy)(std::byte*)) const { block_->destroy = destroy; }
  bool holdsObject() const { return block_->destroy != nullptr; }
  /// Of the storage of a growing tensor (ops/layout/append.h); otherwise 0.
  size_t usedBytes() const { return block_->used; }
  void setUsedBytes(size_t used) const { block_->used = used; }
  friend bool operator==(const Storage&, const Storage&) = default;

  /// Of all storage on this thread.
  static size_t liveBytes();
  /// The most that `liveBytes` has been since the last call.
  static size_t takePeakBytes();

 private:
  struct Block {
    size_t references;
    size_t bytes;
    std::byte* data;
    void (*destroy)(std::byte*) = nullptr;
    size_t used = 0;
  };

  static void release(Block* block);

  Block* block_ = nullptr;
};

}  // namespace stridewise
