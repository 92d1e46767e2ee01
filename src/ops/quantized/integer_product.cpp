#include "ops/quantized/integer_product.h"

#include <array>

#include "kernels/copy/copy.h"
#include "kernels/quantized/gemm_bytes.h"
#include "ops/core/eager.h"
#include "ops/layout/reshape.h"
#include "ops/matmul/matrix_operands.h"
#include "tensor/walk.h"

namespace stridewise {
namespace {

/// Which lines of a matrix have zero points of their own.
enum class ZeroPointPer : uint8_t { Row, Column };

void checkByteOperand(const Type& matrix, Operands in, size_t zeroPointInput, ZeroPointPer per) {
  requireBytes(matrix, per == ZeroPointPer::Row ? "A" : "B");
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

/// The zero point of each row or column of a stack of matrices, as a view with an axis of 1.
Tensor zeroPointsOfLines(Inputs in, size_t i, const Tensor& stack, ZeroPointPer per) {
  Tensor given = in.has(i) ? in[i] : Tensor::zeros(stack.dtype(), {});
  if (given.size() == 1) given = given.view({}, {});
  if (per == ZeroPointPer::Row && given.rank() == 1) given = reshaped(given, {given.size(), 1});
  Extents shape = stack.shape();
  shape[shape.size() - (per == ZeroPointPer::Row ? 1 : 2)] = 1;
  return given.broadcastTo(shape);
}

/// The matrix of `stack` that starts at `origin`.
Tensor matrixViewAt(const Tensor& stack, const std::byte* origin) {
  const kernels::Matrix<std::byte> matrix = matrixAt<std::byte>(stack, origin);
  return stack.view({matrix.rows, matrix.columns}, {matrix.rowStride, matrix.columnStride},
                    (origin - stack.bytes()) / static_cast<Index>(stack.itemSize()));
}

/// An input with one value, or one per column. `holder` keeps a copy alive, if one is needed.
template <class T>
kernels::PerColumn<T> perColumnOf(Inputs in, size_t i, Tensors& holder) {
  if (!in.has(i)) return {};
  const Tensor& values =
      in[i].isContiguous() ? in[i] : holder.emplace_back() = kernels::copyOf(in[i]);
  return {values.data<T>(), values.size() == 1 ? 0 : 1};
}

void convolveBytes(const IntegerProduct& op, kernels::ByteRows left, kernels::BytePanels right,
                   kernels::ByteProductOutput out, const kernels::Window& window,
                   Index groupBytes) {
  const auto groups = static_cast<Index>(op.conv->groups);
  const bool readsEachPixel =
      groups == 1 && std::ranges::all_of(window.axes, [](const kernels::WindowAxis& axis) {
        return axis.kernel == 1 && axis.stride == 1 && axis.padBegin == 0 && axis.padEnd == 0;
      });
  if (!readsEachPixel) left.window = &window;
  right.columns /= groups;
  for (Index group = 0; group < groups; ++group) {
    kernels::multiplyBytes(left, right, out);
    left.data += op.weightShape[1];
    right.panels += groupBytes;
    out.firstColumn += right.columns;
  }
}

}  // namespace

void requireBytes(const Type& type, std::string_view role) {
  if (type.dtype != DType::Int8 && type.dtype != DType::UInt8) {
    fail(ErrorCode::DType, role, " must be int8 or uint8, not ", type.dtype);
  }
}

PackPanels IntegerProduct::packer() const {
  return {kernels::bytePanelLayout(weightDType == DType::Int8), conv ? conv->groups : 1};
}

Types IntegerProduct::infer(Operands in) const {
  const DType dtype = in.has(kResultZeroPoint) ? in[kResultZeroPoint].dtype
                      : in.has(kScale)         ? DType::Float32
                                               : DType::Int32;
  Type result;
  if (conv) {
    requireBytes(in[kLeft], "the input");
    if (in.has(kLeftZeroPoint)) {
      requireDType(in[kLeftZeroPoint], in[kLeft].dtype, "the input's zero point");
      requireOneElement(in[kLeftZeroPoint], "the input's zero point");
    }
    const Operand x{in[kLeft].withDType(DType::Float32)};
    const Operand filters{Type::of(DType::Float32, weightShape)};
    result = conv->infer(std::array{&x, &filters})[0].withDType(dtype);
  } else {
    checkByteOperand(in[kLeft], in, kLeftZeroPoint, ZeroPointPer::Row);
    result = productType(in[kLeft], {weightDType, {weightShape[1], weightShape[0]}}, dtype);
  }
  if (in.has(kRightZeroPoint)) {
    requireDType(in[kRightZeroPoint], weightDType, "the weights' zero point");
    const Bounds count = in[kRightZeroPoint].elementCount().bounds();
    if (!count.contains(1) && !count.contains(weightShape[0])) {
      fail(ErrorCode::Shape, "the weights' zero point must have 1 or ", weightShape[0],
           " elements, but has shape ", in[kRightZeroPoint].dims);
    }
  }
  return {in.has(kAddend) ? mergeShapes(result, in[kAddend]) : result};
}

void IntegerProduct::run(Inputs in, Outputs& out) const {
  const Tensor result = conv ? emptyChannelsLast(out.dtype(), out.shape()) : out.allocate();
  const auto dense = [&](size_t i) {
    if (!in.has(i)) return Tensor();
    return conv ? channelsLast(in[i], in[i].dtype()) : kernels::contiguous(in[i]);
  };
  if (result.size() > 0) {
    const Index columns = weightShape[0];
    const Tensor x = dense(kLeft);
    const Tensor addend = dense(kAddend);
    Tensors copies;
    Index depth = 1;
    for (size_t axis = 1; axis < weightShape.size(); ++axis) depth *= weightShape[axis];
    kernels::ByteRows left{
        x.data<uint8_t>(), result.size() / columns, depth, x.dtype() == DType::Int8,
        in.has(kLeftZeroPoint) ? *in[kLeftZeroPoint].data<uint8_t>() : uint8_t{}};
    const kernels::BytePanels right{in[kPanels].data<uint8_t>(), columns,
                                    weightDType == DType::Int8,
                                    perColumnOf<uint8_t>(in, kRightZeroPoint, copies)};
    kernels::ByteProductOutput output{
        {result.data<float>(), columns, perColumnOf<float>(in, kBias, copies).values,
         dataOrNull<float>(addend), clamp},
        0,
        perColumnOf<int32_t>(in, kOffset, copies),
        perColumnOf<float>(in, kScale, copies)};
    kernels::Quantization quantization{};
    if (in.has(kResultScale)) {
      quantization = {*in[kResultScale].data<float>(), *in[kResultZeroPoint].data<uint8_t>(),
                      result.dtype() == DType::Int8};
      output.quantization = &quantization;
    }
    if (conv) {
      convolveBytes(*this, left, right, output,
                    conv->window.over(x.shape(), weightShape, result.shape()),
                    in[kPanels].size() / static_cast<Index>(conv->groups));
    } else if (!in.has(kLeftZeroPoint) || in[kLeftZeroPoint].size() == 1) {
      kernels::multiplyBytes(left, right, output);
    } else {
      const Tensor zeroPoints =
          kernels::contiguous(zeroPointsOfLines(in, kLeftZeroPoint, x, ZeroPointPer::Row));
      left.count = 1;
      for (Index row = 0; row < zeroPoints.size(); ++row, left.data += depth) {
        left.zeroPoint = zeroPoints.data<uint8_t>()[row];
        output.floats.data = reinterpret_cast<float*>(
            advanceBytes(result.bytes(), row * columns, result.itemSize()));
        if (addend) output.floats.addend = addend.data<float>() + row * columns;
        kernels::multiplyBytes(left, right, output);
      }
    }
  }
  if (conv) setImageOutput(out, 0, result);
}

Types MatMulInteger::infer(Operands in) {
  checkByteOperand(in[0], in, 2, ZeroPointPer::Row);
  checkByteOperand(in[1], in, 3, ZeroPointPer::Column);
  return {productType(in[0], in[1], DType::Int32)};
}

void MatMulInteger::run(Inputs in, Outputs& out) {
  const Index depth = in[0].shape().back();
  const Tensor& result = out.set(0, Tensor::zeros(DType::Int32, out.shape()));
  if (result.size() == 0 || depth == 0) return;
  const MatrixStacks stacks(in[0], in[1], result);
  const std::array zeroPoints{zeroPointsOfLines(in, 2, stacks.left, ZeroPointPer::Row),
                              zeroPointsOfLines(in, 3, stacks.right, ZeroPointPer::Column)};
  const bool rowsAreAlike = !in.has(2) || in[2].size() == 1;
  const IntegerProduct product{{stacks.right.shape().back(), depth}, in[1].dtype()};
  Walk walk(stacks.batch);
  for (const Tensor* stack :
       {&stacks.left, &stacks.right, &zeroPoints[0], &zeroPoints[1], &stacks.result}) {
    walk.add(matrixOrigins(*stack));
  }
  walk.forEach([&](const Walk::Pointers& at) {
    const Tensor panels =
        evaluate(product.packer(), {matrixViewAt(stacks.right, at[1]).permuted({1, 0})});
    const Tensor ofRows = matrixViewAt(zeroPoints[0], at[2]);
    kernels::copyInto(matrixViewAt(stacks.result, at[4]),
                      evaluate(product, {matrixViewAt(stacks.left, at[0]),
                                         panels,
                                         {},
                                         {},
                                         rowsAreAlike ? ofRows.view({}, {}) : ofRows,
                                         matrixViewAt(zeroPoints[1], at[3])}));
  });
}

}  // namespace stridewise
