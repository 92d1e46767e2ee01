#pragma once

#include <optional>

#include "graph/optimize/rewriter.h"
#include "ops/elementwise/elementwise.h"

// Pieces of the arithmetic that exporters spell larger operators with. Each looks only through
// values that have one reader, and gives `kNoValue` for no match, which each also takes.
namespace stridewise {

/// `coefficient * factors[0] * factors[1] ...`
struct Product {
  double coefficient = 1;
  ValueIds factors;
};

/// The node's result as a product, through multiplications, divisions by a number and small powers.
Product productOf(const Rewriter& rewriter, const Node& node);
Product productOf(const Rewriter& rewriter, ValueId id);

/// The `x` of `kind(x)`.
ValueId unaryInput(const Rewriter& rewriter, ValueId id, UnaryKind kind);

/// The node, if the value is the result of this kind.
const Node* binaryProducer(const Rewriter& rewriter, ValueId id, BinaryKind kind);

bool isBinary(const Node& node, BinaryKind kind);

/// The `x` of `x + number`, in either order, with the number.
std::pair<ValueId, double> splitOffset(const Rewriter& rewriter, ValueId id);

/// Equal but for rounding to float32.
bool nearlyEqual(double value, double expected);

}  // namespace stridewise
