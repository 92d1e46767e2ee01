#include "graph/ir/repeats.h"

#include "shape/expression.h"

namespace stridewise {
namespace {

/// Constants are compared by value up to this size, and by identity above it.
constexpr size_t kMostComparedBytes = 512;

std::string operationKey(const Program& program, const Builder::Checked& node) {
  std::string key;
  node.op.appendKeyTo(key);
  for (const ValueId id : node.inputs) {
    const Tensor* constant = program.constantOf(id);
    const bool byValue =
        constant != nullptr && constant->isContiguous() &&
        static_cast<size_t>(constant->size()) <= kMostComparedBytes / constant->itemSize();
    appendKey(key, byValue);
    if (byValue) {
      appendKey(key, constant->dtype());
      appendKey(key, constant->shape());
      key.append(constant->data<char>(),
                 static_cast<size_t>(constant->size()) * constant->itemSize());
    } else {
      appendKey(key, id);
    }
  }
  return key;
}

}  // namespace

ValueIds Repeats::findOrCommit(Builder& builder, Builder::Checked node) {
  // An earlier value may provably have the same elements, as the shape of a similar tensor does.
  ValueIds* alike = nullptr;
  if (node.contents) {
    std::string key = text(node.types[0]);
    for (const Dim& element : *node.contents) appendKey(key, hashOf(element));
    alike = &byContents_[key];
    if (!alike->empty() && *builder.program().values[alike->front()].contents == *node.contents)
      return *alike;
  }
  ValueIds& outputs = byOperation_[operationKey(builder.program(), node)];
  if (!outputs.empty()) return outputs;
  outputs = builder.commit(std::move(node));
  if (alike != nullptr) *alike = outputs;
  return outputs;
}

}  // namespace stridewise
