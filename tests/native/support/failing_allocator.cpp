#include "support/failing_allocator.h"

#include <cstdlib>
#include <new>

namespace stridewise::testing {
namespace {

int64_t liveAllocationCount = 0;
AllocationFailure* plannedFailure = nullptr;

}  // namespace

int64_t liveAllocations() { return liveAllocationCount; }

AllocationFailure::AllocationFailure(int64_t allowed, bool staysExhausted)
    : allowed_(allowed), staysExhausted_(staysExhausted) {
  plannedFailure = this;
}

AllocationFailure::~AllocationFailure() { plannedFailure = nullptr; }

}  // namespace stridewise::testing

void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  using stridewise::testing::plannedFailure;
  if (plannedFailure != nullptr && plannedFailure->refuses()) return nullptr;
  void* const memory = std::malloc(bytes == 0 ? 1 : bytes);
  if (memory != nullptr) ++stridewise::testing::liveAllocationCount;
  return memory;
}

void* operator new(std::size_t bytes) {
  void* const memory = operator new(bytes, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept {
  if (memory != nullptr) --stridewise::testing::liveAllocationCount;
  std::free(memory);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept { operator delete(memory); }
