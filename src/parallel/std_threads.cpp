#include "parallel/pool.h"

#ifndef __wasm__

#include <exception>
#include <thread>

namespace stridewise::host {

void startWorker(int thread) {
  try {
    std::thread(serveTasks, thread).detach();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // The other threads take its share.
  }
}

void stopWorkers() {}

}  // namespace stridewise::host

#endif
