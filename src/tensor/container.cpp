#include "tensor/container.h"

#include <memory>
#include <vector>

namespace stridewise {
namespace {

/// Shared by sequences of which each is a prefix. A handle is a vector of that length, with stride
/// 0.
using SharedElements = std::vector<Tensor>;

SharedElements& sharedElements(const Tensor& handle) {
  return *reinterpret_cast<SharedElements*>(handle.storage().data());
}

Tensor newContainer(DType dtype) {
  const Tensor block = Tensor::empty(DType::UInt8, {sizeof(SharedElements)});
  std::construct_at(block.data<SharedElements>());
  block.storage().destroyWith(
      [](std::byte* bytes) { std::destroy_at(reinterpret_cast<SharedElements*>(bytes)); });
  return block.view({}, {}).reinterpreted(dtype);
}

}  // namespace

Tensor sequenceOf(DType dtype, std::span<const Tensor> elements) {
  const Tensor handle = newContainer(dtype);
  sharedElements(handle).assign(elements.begin(), elements.end());
  return handle.view({static_cast<Index>(elements.size())}, {0});
}

std::span<const Tensor> elementsOfSequence(const Tensor& sequence) {
  return {sharedElements(sequence).data(), static_cast<size_t>(sequence.size())};
}

Tensor appended(const Tensor& sequence, const Tensor& element) {
  const bool isLatest = std::ssize(sharedElements(sequence)) == sequence.size();
  // An empty one may be a constant of a graph, which must not come to hold a run's tensors.
  const Tensor handle = isLatest && sequence.size() > 0
                            ? sequence
                            : sequenceOf(sequence.dtype(), elementsOfSequence(sequence));
  sharedElements(handle).push_back(element);
  return handle.view({sequence.size() + 1}, {0});
}

Tensor absentValue() { return newContainer(DType::Bool); }

bool isSequence(const Tensor& value) { return value.storage().holdsObject() && value.rank() == 1; }

bool isAbsent(const Tensor& value) { return value.storage().holdsObject() && value.rank() == 0; }

}  // namespace stridewise
