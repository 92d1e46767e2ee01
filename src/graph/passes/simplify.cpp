#include "graph/passes/simplify.h"

#include <cmath>

#include "graph/passes/patterns.h"
#include "ops/cast.h"
#include "ops/reshape.h"

namespace stridewise {
namespace {

bool isNeutral(BinaryKind kind, size_t side, double number, DType dtype) {
  switch (kind) {
    case BinaryKind::Mul:
      return number == 1;
    case BinaryKind::Div:
    case BinaryKind::TruncDiv:
      return number == 1 && side == 1;
    case BinaryKind::Add:
      return number == 0 && !isFloat(dtype);
    case BinaryKind::Sub:
      return number == 0 && !std::signbit(number) && side == 1;
    default:
      return false;
  }
}

}  // namespace

void dropNeutralArithmetic(Rewriter& rewriter, const Node& node) {
  const auto* binary = node.op.as<Binary>();
  if (binary == nullptr) return;
  const Type& type = rewriter.typeOf(node.outputs[0]);
  for (const size_t side : {0, 1}) {
    const std::optional<double> number = rewriter.numberOf(node.inputs[side]);
    const ValueId x = node.inputs[1 - side];
    if (number && isNeutral(binary->kind, side, *number, type.dtype) &&
        rewriter.typeOf(x) == type) {
      rewriter.replace(node, Identity{}, {x});
      return;
    }
  }
}

void mergeTransposes(Rewriter& rewriter, const Node& node) {
  const auto* second = node.op.as<Transpose>();
  const Node* first = second != nullptr ? rewriter.producer<Transpose>(node.inputs[0]) : nullptr;
  if (first == nullptr || !rewriter.typeOf(node.outputs[0]).ranked) return;
  const size_t rank = rewriter.typeOf(node.outputs[0]).rank();
  const Permutation inner = first->op.as<Transpose>()->order(rank);
  Ints merged;
  for (const size_t axis : second->order(rank)) merged.push_back(static_cast<int64_t>(inner[axis]));
  rewriter.replace(node, Transpose{merged}, {first->inputs[0]});
}

}  // namespace stridewise
