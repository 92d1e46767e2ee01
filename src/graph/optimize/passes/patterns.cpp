#include "graph/optimize/passes/patterns.h"

#include <cmath>

namespace stridewise {
namespace {

/// Enough for any spelling of a cube; it also keeps a pass linear on a long chain of products.
constexpr int kDeepestProduct = 4;

void multiplyByValue(Product& product, const Rewriter& rewriter, ValueId id, int depth);

bool multiplyByNode(Product& product, const Rewriter& rewriter, const Node& node, int depth) {
  const auto* binary = node.op.as<Binary>();
  if (binary == nullptr || depth == kDeepestProduct) return false;
  // Integers would round or wrap along the way.
  if (!isFloat(rewriter.typeOf(node.outputs[0]).dtype)) return false;
  const std::optional<double> right = rewriter.numberOf(node.inputs[1]);
  if (binary->kind == BinaryKind::Mul) {
    for (const ValueId id : node.inputs) multiplyByValue(product, rewriter, id, depth + 1);
  } else if (isDivision(binary->kind) && right) {
    multiplyByValue(product, rewriter, node.inputs[0], depth + 1);
    product.coefficient /= *right;
  } else if (isPower(binary->kind) && (right == 2 || right == 3)) {
    product.factors.resize(product.factors.size() + (right == 2 ? 2 : 3), node.inputs[0]);
  } else {
    return false;
  }
  return true;
}

void multiplyByValue(Product& product, const Rewriter& rewriter, ValueId id, int depth) {
  if (const std::optional<double> number = rewriter.numberOf(id)) {
    product.coefficient *= *number;
    return;
  }
  const Node* node = rewriter.soleProducer<Binary>(id);
  if (node == nullptr || !multiplyByNode(product, rewriter, *node, depth))
    product.factors.push_back(id);
}

}  // namespace

Product productOf(const Rewriter& rewriter, const Node& node) {
  Product product;
  if (!multiplyByNode(product, rewriter, node, 0)) product.factors = node.outputs;
  return product;
}

Product productOf(const Rewriter& rewriter, ValueId id) {
  Product product;
  multiplyByValue(product, rewriter, id, 0);
  return product;
}

ValueId unaryInput(const Rewriter& rewriter, ValueId id, UnaryKind kind) {
  const Node* node = rewriter.soleProducer<Unary>(id);
  return node != nullptr && node->op.as<Unary>()->kind == kind ? node->inputs[0] : kNoValue;
}

const Node* binaryProducer(const Rewriter& rewriter, ValueId id, BinaryKind kind) {
  const Node* node = rewriter.soleProducer<Binary>(id);
  return node != nullptr && isBinary(*node, kind) ? node : nullptr;
}

bool isBinary(const Node& node, BinaryKind kind) {
  const auto* binary = node.op.as<Binary>();
  return binary != nullptr && binary->kind == kind;
}

std::pair<ValueId, double> splitOffset(const Rewriter& rewriter, ValueId id) {
  if (const Node* sum = binaryProducer(rewriter, id, BinaryKind::Add)) {
    for (const size_t side : {0, 1}) {
      if (const auto number = rewriter.numberOf(sum->inputs[side]))
        return {sum->inputs[1 - side], *number};
    }
  }
  return {kNoValue, 0};
}

bool nearlyEqual(double value, double expected) {
  return std::abs(value - expected) <= 3e-7 * std::abs(expected);
}

}  // namespace stridewise
