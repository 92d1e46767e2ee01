#include "ops/matmul/packed_matmul.h"

#include <array>

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "kernels/matmul/packed_product.h"
#include "ops/core/eager.h"
#include "ops/layout/reshape.h"
#include "ops/matmul/matmul.h"
#include "ops/matmul/matrix_operands.h"
#include "parallel/parallel.h"

namespace stridewise {
namespace {

kernels::PackedWeights packedWeightsOf(const PackedMatrix& matrix, Inputs in) {
  const auto blockValues = [&](size_t i) {
    return in.has(i) ? kernels::BlockValues{in[i].bytes(), in[i].dtype()} : kernels::BlockValues{};
  };
  const Tensor& panels = in[PackedMatMul::kPanels];
  kernels::PackedWeights weights(matrix.coding, matrix.depth, matrix.columns);
  weights.panels = panels.bytes();
  weights.panelBytes = static_cast<size_t>(panels.dim(1) * panels.dim(2)) * panels.itemSize();
  weights.scales = blockValues(PackedMatMul::kScales);
  weights.zeroPoints = blockValues(PackedMatMul::kZeroPoints);
  weights.table = reinterpret_cast<const float*>(blockValues(PackedMatMul::kTable).data);
  return weights;
}

}  // namespace

Types PackedMatMul::infer(Operands in) const {
  const Type result = productType(in[kLeft], {weights.dtype, {weights.depth, weights.columns}},
                                  promote(in[kLeft].dtype, weights.dtype));
  return {in.has(kAddend) ? mergeShapes(result, in[kAddend]) : result};
}

void PackedMatMul::run(Inputs in, Outputs& out) const {
  const Index columns = weights.columns;
  if (out.dtype() == DType::Float64) {
    // The graph was retyped after its weights were packed.
    const Tensor panels = evaluateAll(WidenPanels{weights}, in).front();
    const Tensor matrix =
        reshaped(panels.permuted({1, 0, 2}), {weights.depth, panels.size() / weights.depth})
            .narrowed(1, 0, columns);
    MatMul::run(std::array{&in[kLeft], &matrix}, out);
    return;
  }
  const Tensor& result = out.allocate();
  if (result.size() == 0) return;
  const bool isWide = result.dtype() == DType::Float32;
  const Tensor product = isWide ? result : Tensor::empty(DType::Float32, result.shape());
  const Tensor left = kernels::contiguous(kernels::converted(in[kLeft], DType::Float32));
  const Tensor addend = in.has(kAddend) ? kernels::contiguous(in[kAddend]) : Tensor();
  kernels::multiplyPacked(
      {left.data<float>(), result.size() / columns, weights.depth, weights.depth, 1},
      packedWeightsOf(weights, in),
      {product.data<float>(), columns, in.has(kBias) ? in[kBias].data<float>() : nullptr,
       dataOrNull<float>(addend), clamp});
  if (!isWide) kernels::convertInto(result, product);
}

Types WidenPanels::infer(Operands in) const {
  const Dim& panels = in[PackedMatMul::kPanels].dims[0];
  return {{DType::Float32, {panels, weights.depth, kernels::kPackedWidth}}};
}

void WidenPanels::run(Inputs in, Outputs& out) const {
  const Tensor& result = out.allocate();
  const kernels::PackedWeights source = packedWeightsOf(weights, in);
  const Index size = weights.depth * kernels::kPackedWidth;
  parallelFor(result.dim(0), 4 * int64_t{size}, [&](Index panel, Index end, int /*thread*/) {
    for (; panel < end; ++panel) {
      float* const target = result.data<float>() + panel * size;
      const float* values = source.panel(panel * kernels::kPackedWidth, 0, weights.depth, target);
      if (values != target) kernels::copyValues(target, values, size);
    }
  });
}

}  // namespace stridewise
