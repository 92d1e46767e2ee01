#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

#include "parallel/parallel.h"
#include "parallel/pool.h"

namespace stridewise {

/// The items of one `parallelFor`. Each thread has a share, the same from call to call, so that it
/// finds its data in its own cache. Whoever finishes takes from the far end of the others' shares,
/// so a thread that is slow or absent delays nobody.
class Job {
 public:
  /// Items are handed out in `pieces` pieces, from 1 to `count`.
  void prepare(const Task& task, Index count, uint32_t pieces, int threads) {
    task_ = &task;
    count_ = count;
    pieces_ = pieces;
    threads_ = threads;
    for (int thread = 0; thread < threads; ++thread) {
      shares_[thread].left.store(pack(pieces * thread / threads, pieces * (thread + 1) / threads),
                                 std::memory_order_relaxed);
    }
  }

  /// Returns when no piece is left to begin.
  void work(int thread) {
    if (thread >= threads_) return;
    for (int i = 0; i < threads_; ++i) {
      std::atomic<uint32_t>& left = shares_[(thread + i) % threads_].left;
      for (uint32_t seen = left.load(); first(seen) != last(seen);) {
        // Long ranges come first, since they cost least; short ones then let all end together.
        const uint32_t taken = ceilDiv(last(seen) - first(seen), 3U);
        const uint32_t begin = i == 0 ? first(seen) : last(seen) - taken;
        const uint32_t rest = i == 0 ? pack(begin + taken, last(seen)) : pack(first(seen), begin);
        if (!left.compare_exchange_weak(seen, rest)) continue;
        (*task_)(itemAt(begin), itemAt(begin + taken), thread);
        seen = left.load();
      }
    }
  }

  static constexpr uint32_t kMaxPieces = 1024;

 private:
  struct alignas(128) Share {
    std::atomic<uint32_t> left;
  };

  static uint32_t pack(uint32_t first, uint32_t last) { return first << 16U | last; }
  static uint32_t first(uint32_t range) { return range >> 16U; }
  static uint32_t last(uint32_t range) { return range & 0xFFFFU; }

  Index itemAt(uint32_t piece) const {
    return static_cast<Index>(int64_t{count_} * piece / pieces_);
  }

  const Task* task_ = nullptr;
  Index count_ = 0;
  uint32_t pieces_ = 0;
  int threads_ = 0;
  std::array<Share, kMaxThreads> shares_{};
};

}  // namespace stridewise
