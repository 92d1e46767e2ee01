#pragma once

#include <cstdint>

// The threads behind `parallelFor`, as the program that hosts the library sets them up.
namespace stridewise {

inline constexpr int kMaxThreads = 64;

struct ThreadOptions {
  /// From 1 to `kMaxThreads`, the caller included.
  int count = 1;
  /// Work that costs less stays on the caller. This is some microseconds.
  int64_t leastSharedCost = int64_t{1} << 18;
  /// Workers start once work that they could have shared has cost this much: a few milliseconds,
  /// as starting them does.
  int64_t costBeforeStart = int64_t{1} << 26;
  /// False on a page's main thread, which has to spin.
  bool callerMaySleep = true;
};

/// Call it while no work runs. Workers that have started stay, asleep if they are not needed.
void setThreadOptions(const ThreadOptions& options);

/// Starts the workers now, for a host that knows that large work is coming.
void startWorkers();

int runningWorkers();

/// Whether one has stopped in a task, after which no work is shared.
bool hasLostWorker();

/// The life of worker number `thread`, from 1 up.
[[noreturn]] void serveTasks(int thread);

/// For a worker that has trapped. The call that it worked for, if any, fails.
void abandonTask(int thread);

/// What a platform provides: std_threads.cpp natively, and the bindings in wasm.
namespace host {

/// Has a new thread call `serveTasks(thread)` some time, or never. Does not wait or throw.
void startWorker(int thread);

/// Ends all workers, if it can, after one has stopped answering.
void stopWorkers();

}  // namespace host
}  // namespace stridewise
