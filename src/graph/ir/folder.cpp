#include "graph/ir/folder.h"

#include "graph/ir/widening.h"
#include "kernels/copy/copy.h"
#include "ops/core/eager.h"
#include "ops/elementwise/cast.h"
#include "ops/layout/shape_of.h"
#include "ops/matmul/prepack.h"

namespace stridewise {
namespace {

/// A result of up to this many elements is never "far larger than its inputs".
constexpr Index kAlwaysFolded = 16384;

/// A smaller matrix is no product's weights, but perhaps its scales.
constexpr Index kLeastWeights = 64;

/// The most that a byte of weights becomes: int8 dequantised to float32, then scaled or transposed.
constexpr double kWideningFactor = 8;

double mostElements(const Type& type) {
  double count = type.ranked ? 1 : kMaxElements;
  for (const Dim& dim : type.dims) count *= static_cast<double>(dim.bounds().max);
  return count;
}

}  // namespace

void Folder::expectWeights(const Program& source) {
  expectsWeights_ = true;
  for (const Node& node : source.nodes) {
    for (const Program& subgraph : node.subgraphs) expectWeights(subgraph);
  }
  for (const Value& value : source.values) {
    if (value.constant) {
      bytesLeft_ += kWideningFactor * static_cast<double>(value.constant.storage().bytes());
    }
  }
}

bool Folder::leavesForLater(const Program& program, const Builder::Checked& node) const {
  if (node.op.as<Prepack>() != nullptr) return expectsWeights_;
  if (node.inputs.empty() || node.inputs[0] == kNoValue) return false;
  const Value& source = program.values[node.inputs[0]];
  const bool converts = isConversion(node.op);
  // Only arithmetic is a reason to compute a deferred value.
  if (!source.constant) {
    return converts || node.op.movesInput(0) || node.op.as<ShapeOf>() || node.op.as<SizeOf>();
  }
  const DType from = source.type.dtype;
  const DType to = node.types[0].dtype;
  const bool widens = node.op.as<Cast>() == nullptr ||
                      (isFloat(to) && from != DType::Bool && itemSize(to) > itemSize(from));
  const double count = mostElements(node.types[0]);
  return converts && widens && itemSize(from) <= 2 &&
         (count > kAlwaysFolded ||
          (expectsWeights_ && source.type.rank() >= 2 && count >= kLeastWeights));
}

std::optional<Tensors> Folder::fold(const Program& program, const Builder::Checked& node) {
  if (node.op.traits().impure || node.op.traits().takesContainers) return std::nullopt;
  double elementsIn = 0;
  for (const ValueId id : node.inputs) {
    if (id == kNoValue) continue;
    if (program.constantOf(id) == nullptr && !isDeferred(program, id)) return std::nullopt;
    elementsIn += mostElements(program.values[id].type);
  }
  if (leavesForLater(program, node)) return std::nullopt;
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

  std::vector<Tensor> values;
  SmallVector<const Tensor*, 4> inputs;
  for (const ValueId id : node.inputs) values.push_back(evaluateDeferred(program, id));
  for (const Tensor& value : values) inputs.push_back(value ? &value : nullptr);
  Tensors results = evaluateAll(node.op, inputs);
  // A large view stays one, so that weights exist once.
  for (Tensor& result : results) {
    if (result.size() <= kAlwaysFolded) result = kernels::contiguous(result);
  }
  return results;
}

}  // namespace stridewise
