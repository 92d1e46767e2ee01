#include "support/threads.h"

#include <cstdlib>
#include <string>

#include "parallel/parallel.h"
#include "parallel/pool.h"

namespace stridewise::testing {
namespace {

void shareEverything(int count) {
  setThreadOptions({.count = count, .leastSharedCost = 1, .costBeforeStart = 0});
  startWorkers();
}

int threadsOfEnvironment() {
  const char* count = std::getenv("STRIDEWISE_THREADS");
  return count == nullptr ? 1 : std::stoi(count);
}

const SharedByThreads kThreadsOfAllTests(threadsOfEnvironment());

}  // namespace

SharedByThreads::SharedByThreads(int count) : before_(threadCount()) { shareEverything(count); }

SharedByThreads::~SharedByThreads() { shareEverything(before_); }

}  // namespace stridewise::testing
