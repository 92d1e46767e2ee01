#pragma once

#include <cstdint>

// The test program's own `operator new`, which counts allocations and can be made to fail.
namespace stridewise::testing {

int64_t liveAllocations();

/// While it lives, the allocation after the next `allowed` ones fails; and if `staysExhausted`, so
/// do all later ones.
class AllocationFailure {
 public:
  AllocationFailure(int64_t allowed, bool staysExhausted);
  AllocationFailure(const AllocationFailure&) = delete;
  AllocationFailure& operator=(const AllocationFailure&) = delete;
  ~AllocationFailure();

  bool happened() const { return allowed_ < 0; }
  /// Counts one allocation.
  bool refuses() {
    --allowed_;
    return allowed_ == -1 || (allowed_ < 0 && staysExhausted_);
  }

 private:
  int64_t allowed_;
  bool staysExhausted_;
};

}  // namespace stridewise::testing
