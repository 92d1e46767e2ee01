#include "graph/optimize/passes/fuse_rescale.h"

#include "graph/optimize/passes/product_patterns.h"
#include "ops/elementwise/cast.h"
#include "ops/quantized/matmul_integer.h"

namespace stridewise {

void fuseRescale(Rewriter& rewriter, const Node& node) {
  if (!isBinary(node, BinaryKind::Mul)) return;
  for (const size_t side : {0, 1}) {
    const Node* cast = rewriter.soleProducer<Cast>(node.inputs[side]);
    if (cast == nullptr) continue;
    const Node* product = rewriter.soleProducer<PackedMatMulInteger>(cast->inputs[0]);
    const Type& sums = rewriter.typeOf(node.inputs[side]);
    if (product == nullptr || inputOf(*product, PackedMatMulInteger::kScale) != kNoValue ||
        sums.dtype != DType::Float32 || !sums.ranked) {
      continue;
    }
    const Type& scale = rewriter.typeOf(node.inputs[1 - side]);
    if (scale != Type{sums.dtype, {}} && scale != Type{sums.dtype, {1}} &&
        scale != Type{sums.dtype, {sums.dims.back()}}) {
      continue;
    }
    rewriter.replace(node, product->op,
                     inputsWith(*product, PackedMatMulInteger::kScale, node.inputs[1 - side]));
    return;
  }
}

}  // namespace stridewise
