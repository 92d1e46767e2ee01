#include "parallel/pool.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "parallel/job.h"
#include "parallel/signal.h"

namespace stridewise {
namespace {

/// The caller waits only for workers that have entered a job, and they enter only while its door
/// is open. The low bits count those inside.
constexpr uint32_t kDoorOpen = 1U << 8U;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): what threads spin on is kept apart.
struct Pool {
  ThreadOptions options;
  /// Whoever sets it owns the fields up to `heapSize`.
  std::atomic<bool> isBusy = false;
  int started = 0;
  int64_t unsharedCost = 0;
  Job job;
  size_t heapSize = 0;

  alignas(128) Signal jobNumber = 0;
  std::atomic<int> sleepers = 0;
  alignas(128) Signal door = 0;
  std::atomic<bool> callerSleeps = false;
  std::atomic<bool> hasFailed = false;
  std::atomic<int> running = 0;
  std::array<bool, kMaxThreads> isInside{};
};

constinit Pool pool;

bool enterJob() {
  uint32_t door = pool.door.load();
  while ((door & kDoorOpen) != 0) {
    if (pool.door.compare_exchange_weak(door, door + 1)) return true;
  }
  return false;
}

void leaveJob() {
  if (pool.door.fetch_sub(1) == 1 && pool.callerSleeps.load()) wakeAll(pool.door);
}

/// False if a worker is still inside after some ten seconds, and a hundred times as long as the
/// whole job should take. Rounds are counted and no clock is read, since a device may be suspended.
bool closeJob(int64_t cost) {
  const bool maySleep = pool.options.callerMaySleep;
  // A round is a nap, or spins for a tenth as long.
  const int64_t patience = (10'000 + (cost >> 18)) * (maySleep ? 1 : 10);
  uint32_t inside = pool.door.fetch_sub(kDoorOpen) - kDoorOpen;
  for (int64_t round = 0; inside != 0 && round < patience; inside = pool.door.load(), ++round) {
    if (round == 0 || !maySleep) {
      spinWhile(pool.door, inside);
      continue;
    }
    pool.callerSleeps.store(true);
    napWhile(pool.door, inside);
    pool.callerSleeps.store(false);
  }
  return inside == 0;
}

void startMissingWorkers() {
  while (pool.started + 1 < pool.options.count) host::startWorker(++pool.started);
}

/// A task that throws is a bug, and unwinding would free what the workers still use.
bool shareJob(Index count, int64_t cost, const Task& task) noexcept {
  pool.unsharedCost = std::min(pool.unsharedCost + cost, pool.options.costBeforeStart);
  if (pool.unsharedCost == pool.options.costBeforeStart) startMissingWorkers();
  if (pool.started == 0) {
    task(0, count, 0);
    return true;
  }
  const int64_t pieces = cost / ceilDiv<int64_t>(pool.options.leastSharedCost, 8);
  pool.job.prepare(task, count, std::min<int64_t>({pieces, count, Job::kMaxPieces}),
                   std::min(pool.started + 1, pool.options.count));
  pool.heapSize = heapSize();
  pool.door.store(kDoorOpen);
  pool.jobNumber.fetch_add(1);
  if (pool.sleepers.load() > 0) wakeAll(pool.jobNumber);
  pool.job.work(0);
  return closeJob(cost) && !pool.hasFailed.load();
}

}  // namespace

void setThreadOptions(const ThreadOptions& options) {
  if (options.count < 1 || options.count > kMaxThreads || options.leastSharedCost < 1) {
    fail(ErrorCode::Value, "cannot use ", options.count, " threads for work that costs ",
         options.leastSharedCost);
  }
  pool.options = options;
}

int threadCount() { return pool.options.count; }

bool isWorthSharing(int64_t cost) {
  return pool.options.count > 1 && cost >= pool.options.leastSharedCost &&
         !pool.isBusy.load(std::memory_order_relaxed);
}

int runningWorkers() { return pool.running.load(); }

bool hasLostWorker() { return pool.hasFailed.load(); }

void startWorkers() {
  if (pool.isBusy.exchange(true)) return;
  startMissingWorkers();
  pool.isBusy.store(false);
}

void parallelFor(Index count, int64_t itemCost, Task task) {
  if (count <= 0) return;
  // The bounds keep the product in range.
  const int64_t cost = std::min<int64_t>(count, 1 << 24) * std::min(itemCost, int64_t{1} << 36);
  if (count == 1 || !isWorthSharing(cost) || pool.isBusy.exchange(true)) {
    task(0, count, 0);
    return;
  }
  if (!shareJob(count, cost, task)) {
    // The pool stays busy for good.
    pool.hasFailed.store(true);
    host::stopWorkers();
    fail(ErrorCode::State, "a worker thread stopped during this call; later calls use one thread");
  }
  pool.isBusy.store(false);
}

void serveTasks(int thread) {
  pool.running.fetch_add(1);
  for (;;) {
    const uint32_t number = pool.jobNumber.load();
    if (enterJob()) {
      pool.isInside[thread] = true;
      catchUpWithHeap(pool.heapSize);
      pool.job.work(thread);
      pool.isInside[thread] = false;
      leaveJob();
    }
    if (spinWhile(pool.jobNumber, number)) continue;
    pool.sleepers.fetch_add(1);
    sleepWhile(pool.jobNumber, number);
    pool.sleepers.fetch_sub(1);
  }
}

void abandonTask(int thread) {
  pool.running.fetch_sub(1);
  if (!pool.isInside[thread]) return;
  pool.hasFailed.store(true);
  leaveJob();
}

}  // namespace stridewise
