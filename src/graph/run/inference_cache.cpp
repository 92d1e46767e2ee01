#include "graph/run/inference_cache.h"

#include <algorithm>

#include "ops/core/eager.h"
#include "shape/expression.h"

namespace stridewise {
namespace {

constexpr Index kLongestAttribute = 2 * kMaxRank;

bool isAttribute(const Tensor& input) {
  return InferenceCache::mayBeAttribute(input.dtype(), input.rank()) &&
         input.size() <= kLongestAttribute;
}

/// Gives `visit` the numbers that stand for the input, for as long as it says true.
template <class Visitor>
bool visitFeatures(const Tensor& input, const Visitor& visit) {
  if (!visit(static_cast<int64_t>(input.rank()))) return false;
  for (const Index size : input.shape()) {
    if (!visit(size)) return false;
  }
  if (!isAttribute(input)) return true;
  const bool isPlain = input.dtype() == DType::Int64 && input.isContiguous();
  for (Index i = 0; i < input.size(); ++i) {
    if (!visit(isPlain ? input.data<int64_t>()[i] : input.element<int64_t>(i))) return false;
  }
  return true;
}

/// With only the elements that the cache compares.
Types inferFromFeatures(const Op& op, Inputs inputs) {
  SmallVector<Operand, 4> operands;
  SmallVector<const Operand*, 4> pointers(inputs.size());
  operands.reserve(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs.has(i)) continue;
    operands.push_back({inputs[i].type(), isAttribute(inputs[i]) ? &inputs[i] : nullptr});
    pointers[i] = &operands.back();
  }
  return op.infer(pointers);
}

}  // namespace

std::string InferenceCache::keyOf(const Program& program, const Node& node) {
  std::string key;
  node.op.appendKeyTo(key);
  for (const ValueId id : node.inputs) {
    const Tensor* constant = program.constantOf(id);
    key += id == kNoValue ? '-' : constant != nullptr ? 'c' : 'v';
    if (id == kNoValue) continue;
    const Value& input = program.values[id];
    appendKey(key, input.type.dtype);
    if (constant != nullptr) {
      visitFeatures(*constant, [&](int64_t feature) {
        appendKey(key, feature);
        return true;
      });
      continue;
    }
    uint64_t hash = input.type.ranked ? 0 : id;
    for (const Dims* dims : {&input.type.dims, input.contents.get()}) {
      for (size_t i = 0; dims != nullptr && i < dims->size(); ++i)
        hash = hash * 8191 + hashOf((*dims)[i]);
    }
    appendKey(key, hash);
  }
  return key;
}

bool InferenceCache::sawLast(std::span<const Tensor* const> variables) const {
  const int64_t* next = seen_.data();
  // Ranks and sizes come first and decide how many numbers follow, so this stays within the list.
  const auto matches = [&](int64_t feature) { return *next++ == feature; };
  return std::ranges::all_of(variables,
                             [&](const Tensor* input) { return visitFeatures(*input, matches); });
}

const Types& InferenceCache::typesFor(const Op& op, Inputs inputs,
                                      std::span<const Tensor* const> variables) {
  if (isValid_ && sawLast(variables)) return types_;
  isValid_ = false;
  const auto isLongList = [](const Tensor* input) {
    return mayBeAttribute(input->dtype(), input->rank()) && !isAttribute(*input);
  };
  if (!readsData_ && std::ranges::none_of(variables, isLongList)) {
    types_ = inferFromFeatures(op, inputs);
    seen_.clear();
    for (const Tensor* input : variables) {
      visitFeatures(*input, [&](int64_t feature) {
        seen_.push_back(feature);
        return true;
      });
    }
    isValid_ = std::ranges::all_of(types_, &Type::isStatic);
    readsData_ = !isValid_;
  }
  if (!isValid_) types_ = inferFor(op, inputs);
  return types_;
}

}  // namespace stridewise
