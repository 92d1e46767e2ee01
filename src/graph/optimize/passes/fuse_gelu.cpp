#include "graph/optimize/passes/fuse_gelu.h"

#include <numbers>

#include "graph/optimize/passes/patterns.h"

namespace stridewise {
namespace {

bool isProductOf(const Product& product, double coefficient, const ValueIds& factors) {
  return nearlyEqual(product.coefficient, coefficient) && product.factors == factors;
}

/// `sqrt(2 / pi) * (x + 0.044715 * x^3)`
bool isTanhArgument(const Rewriter& rewriter, ValueId argument, ValueId x) {
  const Product scaled = productOf(rewriter, argument);
  if (scaled.factors.size() != 1 ||
      !nearlyEqual(scaled.coefficient, std::numbers::sqrt2 * std::numbers::inv_sqrtpi)) {
    return false;
  }
  const Node* sum = binaryProducer(rewriter, scaled.factors[0], BinaryKind::Add);
  if (sum == nullptr || (sum->inputs[0] != x && sum->inputs[1] != x)) return false;
  return isProductOf(productOf(rewriter, sum->inputs[sum->inputs[0] == x ? 1 : 0]), 0.044715,
                     {x, x, x});
}

/// The form of GELU in which `gate` is the factor `1 + ...` of `x`.
std::optional<UnaryKind> formOfGate(const Rewriter& rewriter, ValueId gate, ValueId x) {
  const auto [curve, offset] = splitOffset(rewriter, gate);
  if (offset != 1) return std::nullopt;
  const ValueId erfArgument = unaryInput(rewriter, curve, UnaryKind::Erf);
  if (isProductOf(productOf(rewriter, erfArgument), 1 / std::numbers::sqrt2, {x}))
    return UnaryKind::Gelu;
  if (isTanhArgument(rewriter, unaryInput(rewriter, curve, UnaryKind::Tanh), x))
    return UnaryKind::GeluTanh;
  return std::nullopt;
}

}  // namespace

void fuseGelu(Rewriter& rewriter, const Node& node) {
  const Product product = productOf(rewriter, node);
  if (product.coefficient != 0.5 || product.factors.size() != 2) return;
  for (const size_t side : {0, 1}) {
    const ValueId x = product.factors[side];
    // A constant with one element can still raise the rank or widen the dtype.
    const Type& type = rewriter.typeOf(x);
    if (type.dtype != DType::Float32 || type != rewriter.typeOf(node.outputs[0])) continue;
    if (const std::optional<UnaryKind> form = formOfGate(rewriter, product.factors[1 - side], x)) {
      rewriter.replace(node, Unary{*form}, {x});
      return;
    }
  }
}

}  // namespace stridewise
