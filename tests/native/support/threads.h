#pragma once

namespace stridewise::testing {

/// While it lives, all work of more than one item is shared between this many threads. The
/// environment variable STRIDEWISE_THREADS does the same for all tests.
class SharedByThreads {
 public:
  explicit SharedByThreads(int count);
  SharedByThreads(const SharedByThreads&) = delete;
  SharedByThreads& operator=(const SharedByThreads&) = delete;
  ~SharedByThreads();

 private:
  int before_;
};

}  // namespace stridewise::testing
