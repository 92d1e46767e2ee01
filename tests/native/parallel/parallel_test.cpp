#include "parallel/parallel.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <thread>

#include "parallel/pool.h"
#include "support/testing.h"
#include "support/threads.h"

namespace stridewise::testing {
namespace {

TEST_CASE("parallelFor does each item once, with a thread number of its own", "[parallel]") {
  for (const int threads : {1, 2, 3, 7}) {
    const SharedByThreads shared(threads);
    for (const Index count : {0, 1, 2, 3, 7, 8, 100, 1023, 1024, 1025, 70000}) {
      std::vector<int> visits(count);
      std::array<std::atomic<int>, kMaxThreads> users{};
      std::atomic<int> faults = 0;
      parallelFor(count, 1, [&](Index begin, Index end, int thread) {
        if (begin >= end || thread >= threads || users[thread]++ != 0) ++faults;
        for (Index i = begin; i < end; ++i) ++visits[i];
        --users[thread];
      });
      CHECK(faults == 0);
      CHECK(std::ranges::count(visits, 1) == count);
    }
  }
}

TEST_CASE("workers wake for a job, and the caller waits for them", "[parallel]") {
  const SharedByThreads shared(3);
  while (runningWorkers() < 2) std::this_thread::yield();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  std::atomic<int> arrived = 0;
  std::array<int, 3> done{};
  parallelFor(3, 1, [&](Index, Index, int thread) {
    // No thread can take a second item while it waits here.
    for (++arrived; arrived < 3;) std::this_thread::yield();
    if (thread > 0) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    ++done[thread];
  });
  CHECK(done == std::array{1, 1, 1});
}

TEST_CASE("small work is one call on the caller", "[parallel]") {
  const SharedByThreads restoresOptions(1);
  setThreadOptions({.count = 4});
  std::vector<Index> calls;
  parallelFor(1000, 10, [&](Index begin, Index end, int thread) {
    calls.insert(calls.end(), {begin, end, thread});
  });
  CHECK(calls == std::vector<Index>{0, 1000, 0});
  CHECK(!isWorthSharing(10'000));
  CHECK(isWorthSharing(10'000'000));
}

TEST_CASE("a task may call parallelFor, and so may several threads at once", "[parallel]") {
  const SharedByThreads shared(3);
  std::array<std::vector<int>, 2> cells{std::vector<int>(400), std::vector<int>(400)};
  const auto fill = [](std::vector<int>& table) {
    for (int round = 0; round < 50; ++round) {
      parallelFor(20, 1, [&](Index row, Index rowEnd, int) {
        for (; row < rowEnd; ++row) {
          parallelFor(20, 1, [&](Index column, Index end, int) {
            for (; column < end; ++column) ++table[row * 20 + column];
          });
        }
      });
    }
  };
  std::thread other([&] { fill(cells[1]); });
  fill(cells[0]);
  other.join();
  for (const auto& table : cells) CHECK(std::ranges::count(table, 50) == 400);
}

TEST_CASE("a count of threads out of range is refused", "[parallel]") {
  for (const int count : {0, kMaxThreads + 1}) {
    CHECK(errorOf([&] { setThreadOptions({.count = count}); }).starts_with("value: cannot use"));
  }
}

}  // namespace
}  // namespace stridewise::testing
