#include "harness.h"

#include <cstdio>
#include <cstdlib>
#include <new>
#include <span>

#include "base/error.h"

namespace {

/// Like a small wasm heap, it fails large allocations, which also keeps each input quick.
constexpr size_t kLargestAllocation = size_t{1} << 20;
/// Each trip of a Loop allocates, so this ends one that would go on for ever.
constexpr size_t kMostAllocations = 100'000;
size_t allocations = 0;
bool isExercising = false;
void (*exercise)(std::string_view) = nullptr;

}  // namespace

void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  const bool fails = bytes > kLargestAllocation || ++allocations % kMostAllocations == 0;
  return isExercising && fails ? nullptr : std::malloc(bytes);
}

void* operator new(size_t bytes) {
  void* const memory = operator new(bytes, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }

namespace stridewise::fuzz {

bool succeeds(const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const Error&) {
    return false;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

void require(bool holds, std::string_view message) {
  if (holds) return;
  std::fprintf(stderr, "ERROR: %.*s\n", static_cast<int>(message.size()), message.data());
  std::abort();
}

Tensor patterned(DType dtype, const Extents& shape) {
  Tensor tensor = Tensor::empty(dtype, shape);
  visitDType(dtype, [&]<class T>() {
    for (Index i = 0; i < tensor.size(); ++i)
      tensor.data<T>()[i] = convertElement<T>((i + 2) % 4 - 1);
  });
  return tensor;
}

}  // namespace stridewise::fuzz

/// libFuzzer leaves alone the arguments that start with two dashes.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  using namespace stridewise::fuzz;
  for (const std::string_view argument : std::span(*argv, static_cast<size_t>(*argc))) {
    if (argument == "--index") exercise = exerciseIndex;
    if (argument == "--npy") exercise = exerciseNpy;
    if (argument == "--onnx") exercise = exerciseOnnx;
  }
  require(exercise != nullptr, "choose a target: --index, --npy or --onnx");
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(char* data, size_t size, size_t maxSize, unsigned seed) {
  using namespace stridewise::fuzz;
  if (exercise != exerciseOnnx) return LLVMFuzzerMutate(data, size, maxSize);
  return mutateProtobuf({data, size}, seed).copy(data, maxSize);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace stridewise;
  isExercising = true;
  allocations = 0;
  fuzz::succeeds([&] { exercise({data, size}); });
  isExercising = false;
  fuzz::require(Storage::liveBytes() == 0, "storage has leaked");
  return 0;
}
