#include <emscripten/bind.h>
#include <emscripten/em_js.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "kernels/simd/products.h"
#include "parallel/parallel.h"
#include "parallel/pool.h"

// The workers of js/runtime/workers.ts, and what `init` found out about the engine.

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" void _emscripten_stack_restore(uintptr_t top);

// clang-format off
EM_JS(void, stridewise_start_worker, (int thread, void* stack, void* setStack, void* serve, void* abandon), {
  Module.workers.start(thread, stack >>> 0, setStack, serve, abandon);
});
EM_JS(void, stridewise_stop_workers, (), { Module.workers.stop(); });
// clang-format on

namespace stridewise {
namespace {

/// What a task may keep, and as much again for a product inside it.
constexpr size_t kWorkerStackBytes = size_t{576} * 1024;
/// Stacks take no more than this share of the heap's limit.
constexpr double kShareOfStacks = 1.0 / 16;

std::array<std::byte*, kMaxThreads> workerStacks;

/// Stacks are taken now: later they would lie among large tensors, and divide the heap for good.
void useThreads(int wanted, double maxBytes, bool callerMaySleep) {
  int count = 1;
  for (; count < wanted && count * kWorkerStackBytes <= maxBytes * kShareOfStacks; ++count) {
    std::byte*& stack = workerStacks[count];
    if (stack == nullptr)
      stack = static_cast<std::byte*>(std::aligned_alloc(64, kWorkerStackBytes));
    if (stack == nullptr) break;
  }
  setThreadOptions({.count = count, .callerMaySleep = callerMaySleep});
}

}  // namespace

void host::startWorker(int thread) {
  stridewise_start_worker(thread, workerStacks[thread] + kWorkerStackBytes,
                          reinterpret_cast<void*>(_emscripten_stack_restore),
                          reinterpret_cast<void*>(serveTasks),
                          reinterpret_cast<void*>(abandonTask));
}

void host::stopWorkers() { stridewise_stop_workers(); }

EMSCRIPTEN_BINDINGS(threads) {
  emscripten::function("useThreads", useThreads);
  emscripten::function("useRelaxedSimd", kernels::adoptRelaxedSimd);
  emscripten::function("startWorkers", startWorkers);
  emscripten::function("threadCount", threadCount);
  emscripten::function("runningWorkers", runningWorkers);
  emscripten::function("hasLostWorker", hasLostWorker);
}

}  // namespace stridewise
