#include "ops/quantized/matmul_integer.h"

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "kernels/quantized/gemm_bytes.h"
#include "ops/layout/reshape.h"
#include "ops/matmul/matrix_operands.h"
#include "tensor/walk.h"

namespace stridewise {
namespace {

/// Which lines of a matrix have zero points of their own.
enum class ZeroPointPer : uint8_t { Row, Column };

void checkByteOperand(Operands in, size_t matrixInput, size_t zeroPointInput, ZeroPointPer per) {
  const Type& matrix = in[matrixInput];
  const std::string_view role = per == ZeroPointPer::Row ? "A" : "B";
  if (matrix.dtype != DType::Int8 && matrix.dtype != DType::UInt8) {
    fail(ErrorCode::DType, role, " must be int8 or uint8, not ", matrix.dtype);
  }
  if (!in.has(zeroPointInput)) return;
  Type zeroPoint = in[zeroPointInput];
  requireDType(zeroPoint, matrix.dtype,
               per == ZeroPointPer::Row ? "A's zero point" : "B's zero point");
  if (!matrix.ranked || matrix.rank() == 0 || zeroPoint.rank() == 0) return;
  Type lines = matrix;
  if (lines.rank() == 1) lines.dims = {1, 1};
  lines.dims[lines.rank() - (per == ZeroPointPer::Row ? 1 : 2)] = 1;
  if (per == ZeroPointPer::Row && zeroPoint.rank() == 1) zeroPoint.dims.push_back(1);
  checkBroadcastsTo(zeroPoint, lines);
}

/// An optional input as row-major `dtype` of the given shape, or zeros.
Tensor spreadOrZeros(const Tensor& values, DType dtype, const Extents& shape) {
  if (!values) return Tensor::zeros(dtype, shape);
  Tensor spread = Tensor::empty(dtype, shape);
  kernels::convertInto(spread, values.size() == 1 ? values.view({}, {}) : values);
  return spread;
}

Tensor inputOrNone(Inputs in, size_t i) { return in.has(i) ? in[i] : Tensor(); }

/// The left operand as `kernels::widenRows` writes it.
Tensor widenedPairs(const Tensor& a, const Tensor& zeroPoint) {
  const Index depth = a.shape().back();
  Extents shape = a.shape();
  shape.back() = kernels::pairCount(depth) + 1;
  Tensor pairs = Tensor::empty(DType::Int32, shape);
  shape.back() = 1;
  const Tensor zeroPoints = spreadOrZeros(
      zeroPoint && zeroPoint.rank() == 1 ? reshaped(zeroPoint, {zeroPoint.size(), 1}) : zeroPoint,
      DType::Int32, shape);
  const Tensor bytes = kernels::contiguous(a);
  kernels::widenRows(
      {{bytes.data<uint8_t>(), zeroPoints.size(), depth, depth, 1}, a.dtype() == DType::Int8},
      zeroPoints.data<int32_t>(), pairs.data<int32_t>());
  return pairs;
}

kernels::BytePanels bytePanelsOf(const PackedByteMatrix& packed, Index depth) {
  return {packed.panels.data<uint8_t>(), packed.zeroPoints.data<int32_t>(), depth,
          packed.zeroPoints.size()};
}

/// The matrix of `stack` that starts at `origin`.
Tensor matrixViewAt(const Tensor& stack, const std::byte* origin) {
  const kernels::Matrix<std::byte> matrix = matrixAt<std::byte>(stack, origin);
  return stack.view({matrix.rows, matrix.columns}, {matrix.rowStride, matrix.columnStride},
                    origin - stack.bytes());
}

}  // namespace

Types MatMulInteger::infer(Operands in) {
  checkByteOperand(in, 0, 2, ZeroPointPer::Row);
  checkByteOperand(in, 1, 3, ZeroPointPer::Column);
  return {productType(in[0], in[1], DType::Int32)};
}

void MatMulInteger::run(Inputs in, Outputs& out) {
  const Tensor& result = out.allocate();
  if (result.size() == 0) return;
  const MatrixStacks stacks(widenedPairs(in[0], inputOrNone(in, 2)), in[1], result);
  Extents perColumn = stacks.right.shape();
  perColumn[perColumn.size() - 2] = 1;
  const Tensor zeroPoints = spreadOrZeros(inputOrNone(in, 3), in[1].dtype(), perColumn);
  Walk walk(stacks.batch);
  for (const Tensor* stack : {&stacks.left, &stacks.right, &zeroPoints, &stacks.result}) {
    walk.add(matrixOrigins(*stack));
  }
  walk.forEach([&](const Walk::Pointers& at) {
    const PackedByteMatrix right =
        packByteMatrix(matrixViewAt(stacks.right, at[1]), matrixViewAt(zeroPoints, at[2]));
    const auto left = matrixAt<int32_t>(stacks.left, at[0]);
    kernels::multiplyBytes(left.data, left.rows, bytePanelsOf(right, in[0].shape().back()),
                           reinterpret_cast<int32_t*>(at[3]));
  });
}

Types PackedMatMulInteger::infer(Operands in) const {
  checkByteOperand(in, kLeft, kLeftZeroPoint, ZeroPointPer::Row);
  const Type right{DType::UInt8, {depth, in[kPanelZeroPoints].dims[0]}};
  const Type result = productType(in[kLeft], right, in.has(kScale) ? DType::Float32 : DType::Int32);
  return {in.has(kAddend) ? mergeShapes(result, in[kAddend]) : result};
}

void PackedMatMulInteger::run(Inputs in, Outputs& out) const {
  const Tensor& result = out.allocate();
  if (result.size() == 0) return;
  const Index columns = result.shape().back();
  const Tensor pairs = widenedPairs(in[kLeft], inputOrNone(in, kLeftZeroPoint));
  kernels::multiplyBytes(pairs.data<int32_t>(), result.size() / columns,
                         bytePanelsOf({in[kPanels], in[kPanelZeroPoints]}, depth),
                         result.data<int32_t>());
  if (!in.has(kScale)) return;

  const Tensor scales = spreadOrZeros(in[kScale], DType::Float32, {columns});
  const Tensor bias = spreadOrZeros(inputOrNone(in, kBias), DType::Float32, {columns});
  const Tensor addend = in.has(kAddend) ? kernels::contiguous(in[kAddend]) : Tensor();
  for (Index offset = 0; offset < result.size(); offset += columns) {
    kernels::rescaleSums(result.data<int32_t>() + offset, scales.data<float>(), bias.data<float>(),
                         addend ? addend.data<float>() + offset : nullptr, columns,
                         result.data<float>() + offset);
  }
}

PackedByteMatrix packByteMatrix(const Tensor& matrix, const Tensor& zeroPoint) {
  const Index columns = matrix.dim(1);
  PackedByteMatrix packed{
      Tensor::empty(DType::UInt8, {kernels::panelCount<int32_t>(columns),
                                   kernels::pairCount(matrix.dim(0)), kernels::kBytePanelWidth, 2}),
      reshaped(spreadOrZeros(zeroPoint, DType::Int32, {1, columns}), {columns})};
  kernels::packBytePanels({matrixOf<uint8_t>(matrix), matrix.dtype() == DType::Int8},
                          packed.panels.data<uint8_t>(), packed.zeroPoints.data<int32_t>());
  return packed;
}

}  // namespace stridewise
