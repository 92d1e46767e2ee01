#include "graph/optimize/passes/drop_neutral.h"

#include <cmath>

#include "graph/optimize/passes/patterns.h"
#include "ops/elementwise/cast.h"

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

}  // namespace stridewise
