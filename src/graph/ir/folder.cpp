#include "graph/ir/folder.h"

#include "kernels/copy/copy.h"
#include "ops/core/eager.h"

namespace stridewise {
namespace {

/// A result of up to this many elements is never "far larger than its inputs".
constexpr Index kAlwaysFolded = 16384;

/// The most that a byte of weights becomes: int8 dequantised to float32, then scaled or transposed.
constexpr double kWideningFactor = 8;

double mostElements(const Type& type) {
  double count = type.ranked ? 1 : kMaxElements;
  for (const Dim& dim : type.dims) count *= static_cast<double>(dim.bounds().max);
  return count;
}

}  // namespace

void Folder::allowWidening(const Program& source) {
  for (const Node& node : source.nodes) {
    for (const Program& subgraph : node.subgraphs) allowWidening(subgraph);
  }
  for (const Value& value : source.values) {
    if (value.constant) {
      bytesLeft_ += kWideningFactor * static_cast<double>(value.constant.storage().bytes());
    }
  }
}

std::optional<Tensors> Folder::fold(const Program& program, const Builder::Checked& node) {
  if (node.op.traits().impure || node.op.traits().takesContainers) return std::nullopt;
  SmallVector<const Tensor*, 4> inputs;
  double elementsIn = 0;
  for (const ValueId id : node.inputs) {
    const Tensor* input = program.constantOf(id);
    if (id != kNoValue && input == nullptr) return std::nullopt;
    if (input != nullptr) elementsIn += static_cast<double>(input->size());
    inputs.push_back(input);
  }
  double elementsOut = 0;
  double bytesOut = 0;
  for (const Type& type : node.types) {
    elementsOut += mostElements(type);
    bytesOut += mostElements(type) * static_cast<double>(itemSize(type.dtype));
  }
  if (elementsOut > std::max<double>(4 * elementsIn, kAlwaysFolded) || bytesOut > bytesLeft_) {
    return std::nullopt;
  }
  bytesLeft_ -= bytesOut;

  Tensors results = evaluateAll(node.op, inputs);
  // A large view stays one, so that weights exist once.
  for (Tensor& result : results) {
    if (result.size() <= kAlwaysFolded) result = kernels::contiguous(result);
  }
  return results;
}

}  // namespace stridewise
