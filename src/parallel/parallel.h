#pragma once

#include <cstdint>

#include "base/function_ref.h"
#include "base/index.h"
#include "tensor/buffer.h"

namespace stridewise {

/// Does the items from `begin` up to `end`. No two tasks that run at once have the same `thread`,
/// which is below `threadCount()`.
using Task = FunctionRef<void(Index begin, Index end, int thread)>;

/// Runs `task` on ranges that together cover [0, count) once, and returns when all are done.
///
/// `itemCost` is roughly an item's multiply-adds, or the bytes that it reads and writes, whichever
/// is more; an exponential counts as 20. Small work is one call of `task` on the caller.
///
/// - Where ranges are cut depends on timing, so an item's result must not. To share a sum, make
///   items of pieces of a fixed size, and add the pieces up afterwards.
/// - A task never allocates, throws, copies a `Tensor` or `Storage` (most functions that return a
///   view do), or initialises a `static`. It may keep up to 256 KiB on its stack.
/// - Inside a shared task, `parallelFor` is one plain call, with thread 0.
void parallelFor(Index count, int64_t itemCost, Task task);

/// Whether `parallelFor` would now share work of this total cost.
bool isWorthSharing(int64_t cost);

/// The most threads that may run tasks, the caller included.
int threadCount();

/// Uninitialised scratch for each thread, allocated ahead of a `parallelFor`.
template <class T>
class ThreadScratch {
 public:
  explicit ThreadScratch(int64_t countEach)
      : stride_(checkedMultiply(ceilDiv(countEach, kLine), kLine)),
        buffer_(checkedMultiply(stride_, threadCount())) {}

  T* operator[](int thread) const { return buffer_.data() + thread * stride_; }

 private:
  /// Threads that wrote to one cache line would slow each other.
  static constexpr int64_t kLine = 64;

  int64_t stride_;
  Buffer<T> buffer_;
};

}  // namespace stridewise
