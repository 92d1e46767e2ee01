#include "ops/matmul/matmul.h"

#include <array>
#include <numeric>

#include "onnx/import/adapter.h"
#include "onnx/ops/products.h"
#include "ops/layout/reshape.h"

namespace stridewise::onnx {
namespace {

/// Integers are scaled in float64, and stay exact when there is nothing to scale by.
Wire scaledGemmTerm(Expander& e, Wire term, float factor) {
  if (factor == 1) return term;
  return (isFloat(e.dtype(e.input(1))) ? term : e.cast(term, DType::Float64)) * factor;
}

Wire withLastAxesSwapped(Expander& e, Wire x) {
  Ints order(e.rank(x));
  std::iota(order.begin(), order.end(), 0);
  if (order.size() >= 2) std::swap(order[order.size() - 2], order.back());
  return e.transpose(x, order);
}

void lowerGemm(OnnxNode& node) {
  // Before opset 7 this only permitted the broadcasting that has been automatic since.
  if (node.opset() < 7) node.ignore("broadcast");
  GemmRule rule = GemmRule::read(node);
  rule.takesAnyRank = node.opset() >= 29;
  node.expand([=](Expander& e) { e.output(rule.apply(e)); });
}

constexpr auto kMatmulAdapters = std::to_array<Adapter>({
    {"Gemm", 1, 3, 1, lowerGemm},
    {"Gemm", 11, {2, 3}, 1, lowerGemm},
    {"MatMul", 1, 2, 1, lowerTo<MatMul>},
});

}  // namespace

GemmRule GemmRule::read(OnnxNode& node) {
  return {node.get<float>("alpha", 1), node.get<float>("beta", 1), node.get<bool>("transA", false),
          node.get<bool>("transB", false)};
}

Wire GemmRule::apply(Expander& e) const {
  Wire a = e.input(0);
  e.requireRank(e.input(1), 2, "B");
  if (!takesAnyRank) {
    e.requireRank(a, 2, "A");
    a = asMatrix(a, transposesA);
  } else if (transposesA) {
    a = withLastAxesSwapped(e, a);
  }
  const Wire product = e(MatMul{}, {a, asMatrix(e.input(1), transposesB)});
  Wire result = scaledGemmTerm(e, product, alpha);
  if (e.input(2) && beta != 0) result = plusBroadcast(result, scaledGemmTerm(e, e.input(2), beta));
  return alpha == 1 && beta == 1 ? result : e.castLike(result, product);
}

Wire asMatrix(Wire x, bool transposes) {
  return x.expander->transpose(x, transposes ? Ints{1, 0} : Ints{0, 1});
}

Wire plusBroadcast(Wire product, Wire c) {
  Expander& e = *product.expander;
  // A row is spread no further than over the columns, so that it stays a constant bias.
  const bool isRow = e.isConstant(c) && (e.rank(c) < 2 || (e.rank(c) == 2 && e.size(c, 0) == 1));
  if (isRow) return product + e(Expand{}, {e.reshape(c, e.ints({-1})), e.length(product, -1)});
  return product + e(Expand{}, {c, e.shape(product)});
}

Adapters matmulAdapters() { return kMatmulAdapters; }

}  // namespace stridewise::onnx
