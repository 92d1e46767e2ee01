#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#ifndef __wasm__
#include <thread>
#endif

// What threads need of the machine: chiefly, to wait for a word of memory to change.
namespace stridewise {

using Signal = std::atomic<uint32_t>;

#ifdef __wasm__

/// About 0.1 ms, which spans the small operators between two large ones.
inline constexpr int kSpins = 1 << 18;

inline void relax() {}

inline int* wordOf(Signal& signal) { return reinterpret_cast<int*>(&signal); }

inline void sleepWhile(Signal& signal, uint32_t value) {
  __builtin_wasm_memory_atomic_wait32(wordOf(signal), static_cast<int>(value), -1);
}

/// Returns within a millisecond in any case.
inline void napWhile(Signal& signal, uint32_t value) {
  __builtin_wasm_memory_atomic_wait32(wordOf(signal), static_cast<int>(value), 1'000'000);
}

inline void wakeAll(Signal& signal) { __builtin_wasm_memory_atomic_notify(wordOf(signal), ~0U); }

inline size_t heapSize() { return __builtin_wasm_memory_size(0); }

/// An engine may tell a thread late that another has grown the heap, and trap its copies meanwhile.
inline void catchUpWithHeap(size_t size) {
  if (heapSize() < size) __builtin_wasm_memory_grow(0, 0);
}

#else

inline constexpr int kSpins = 1 << 8;

inline void relax() { std::this_thread::yield(); }

inline void sleepWhile(Signal& signal, uint32_t value) { signal.wait(value); }

/// A native thread cannot vanish, so nobody need wake to look for it.
inline void napWhile(Signal& signal, uint32_t value) { signal.wait(value); }

inline void wakeAll(Signal& signal) { signal.notify_all(); }

inline size_t heapSize() { return 0; }

inline void catchUpWithHeap(size_t /*size*/) {}

#endif

/// Whether the signal changed within a short time.
inline bool spinWhile(const Signal& signal, uint32_t value) {
  for (int spin = 0; spin < kSpins; ++spin) {
    if (signal.load() != value) return true;
    relax();
  }
  return false;
}

}  // namespace stridewise
