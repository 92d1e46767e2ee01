#include "ops/quantized/quantize.h"

#include <array>

#include "kernels/copy/copy.h"
#include "kernels/quantized/quantize.h"
#include "ops/elementwise/elementwise.h"
#include "ops/layout/reshape.h"
#include "shape/axes.h"

namespace stridewise {
namespace {

void checkQuantizationGroups(const QuantizationGroups& groups, const Type& x, const Type& parameter,
                             std::string_view role) {
  if (groups.blockSize < 0) fail(ErrorCode::Value, "block_size ", groups.blockSize, " is negative");
  if (!x.ranked || parameter.elementCount().bounds().contains(1)) return;
  if (groups.broadcasts) return checkBroadcastsTo(parameter, x);
  const size_t axis = normalizeAxis(groups.axis, x.rank());
  Dims expected{x.dims[axis]};
  if (groups.blockSize > 0) {
    expected = x.dims;
    expected[axis] = ceilDiv(x.dims[axis], groups.blockSize);
  }
  requireRank(parameter, expected.size(), role);
  for (size_t i = 0; i < expected.size(); ++i) {
    if (!mergeDim(parameter.dims[i], expected[i])) {
      fail(ErrorCode::Shape, role, " must have one element or shape ", expected, ", not ",
           parameter.dims);
    }
  }
}

void requireQuantizedDType(DType quantized) {
  if (!isInteger(quantized) || itemSize(quantized) > 4) {
    fail(ErrorCode::DType, "quantised values must be integers of at most 32 bits, not ", quantized);
  }
}

void checkQuantization(const QuantizationGroups& groups, Operands in, DType quantized) {
  checkQuantizationGroups(groups, in[0], in[1], "the scale");
  if (!in.has(2)) return;
  requireDType(in[2], quantized, "the zero point");
  checkQuantizationGroups(groups, in[0], in[2], "the zero point");
}

/// A scale or zero point in a shape that broadcasts to x, which is not empty.
Tensor spreadOverGroups(const QuantizationGroups& groups, const Tensor& parameter,
                        const Tensor& x) {
  if (parameter.size() == 1) return parameter.view({}, {});
  if (groups.broadcasts) return parameter;
  const size_t axis = normalizeAxis(groups.axis, x.rank());
  if (groups.blockSize == 0) {
    Extents shape(x.rank() - axis, 1);
    shape[0] = parameter.size();
    return reshaped(parameter, shape);
  }
  const auto block = static_cast<Index>(std::min<int64_t>(groups.blockSize, x.dim(axis)));
  Extents shape = parameter.shape();
  Extents strides = parameter.strides();
  shape.insertAt(axis + 1, block);
  strides.insertAt(axis + 1, 0);
  const Tensor repeated = parameter.view(shape, strides);
  shape.eraseAt(axis + 1);
  shape[axis] *= block;
  return reshaped(repeated, shape).narrowed(axis, 0, x.dim(axis));
}

/// Runs a program over x, the scale and the zero point, which is 0 if it was omitted.
void runQuantization(const QuantizationGroups& groups, const BlockProgram& program, Inputs in,
                     DType quantized, Outputs& out) {
  const Tensor& result = out.allocateElementwise(std::array{&in[0]});
  if (result.size() == 0) return;
  const Tensor scale = spreadOverGroups(groups, in[1], in[0]);
  const Tensor zeroPoint =
      in.has(2) ? spreadOverGroups(groups, in[2], in[0]) : Tensor::zeros(quantized, {});
  program.run(std::array{&in[0], &scale, &zeroPoint}, result);
}

/// The one scale and zero point of a conversion between dense float32 and bytes, if it is that.
std::optional<kernels::Quantization> uniformQuantization(Inputs in, DType real, DType quantized) {
  if (real != DType::Float32 || itemSize(quantized) != 1 || in[1].dtype() != DType::Float32 ||
      in[1].size() != 1 || (in.has(2) && in[2].size() != 1) || !in[0].isDense()) {
    return std::nullopt;
  }
  return {{*in[1].data<float>(), in.has(2) ? *in[2].data<uint8_t>() : uint8_t{},
           quantized == DType::Int8}};
}

/// Input 0, and output 0 in the same layout, both dense.
std::pair<Tensor, Tensor> denseInputAndOutput(Inputs in, Outputs& out) {
  const Tensor x = out.allowsAnyLayout() && in[0].isDense() ? in[0] : kernels::contiguous(in[0]);
  return {x, out.allocateElementwise(std::array{&x})};
}

}  // namespace

Types QuantizeLinear::infer(Operands in) const {
  const DType dtype = to.value_or(in.has(2) ? in[2].dtype : DType::UInt8);
  requireQuantizedDType(dtype);
  checkQuantization(groups, in, dtype);
  return {in[0].withDType(dtype)};
}

void QuantizeLinear::run(Inputs in, Outputs& out) const {
  const DType working = floatFor(precision.value_or(in[1].dtype()));
  const auto uniform = uniformQuantization(in, in[0].dtype(), out.dtype());
  if (uniform && working == DType::Float32) {
    const auto [x, result] = denseInputAndOutput(in, out);
    kernels::quantize(x.data<float>(), x.size(), *uniform, result.data<uint8_t>());
    return;
  }
  BlockProgram program;
  const auto input = [&](size_t i, DType from, DType as) {
    return program.convert(program.input(i, from), as);
  };
  BlockProgram::Value value = input(0, in[0].dtype(), working);
  value = Binary{BinaryKind::Div}.emit(program, value, input(1, in[1].dtype(), working));
  value = Unary{UnaryKind::Round}.emit(program, value);
  value = Binary{BinaryKind::Add}.emit(program, value, input(2, out.dtype(), DType::Float32));
  value = program.apply(kernels::lowerNaNKernel(), value, std::nullopt);
  program.finish(program.convert(value, out.dtype()));
  runQuantization(groups, program, in, out.dtype(), out);
}

Types DequantizeLinear::infer(Operands in) const {
  requireFloat(in[1], "the scale");
  if (in[0].dtype != DType::Float32) requireQuantizedDType(in[0].dtype);
  checkQuantization(groups, in, in[0].dtype);
  const Type result = in[0].withDType(to.value_or(in[1].dtype));
  requireFloat(result, "the output");
  return {result};
}

void DequantizeLinear::run(Inputs in, Outputs& out) const {
  if (const auto uniform = uniformQuantization(in, out.dtype(), in[0].dtype())) {
    const auto [x, result] = denseInputAndOutput(in, out);
    kernels::dequantize(x.data<uint8_t>(), x.size(), *uniform, result.data<float>());
    return;
  }
  BlockProgram program;
  const auto input = [&](size_t i) {
    return program.convert(program.input(i, in[0].dtype()), DType::Float32);
  };
  BlockProgram::Value value = input(0);
  value = Binary{BinaryKind::Sub}.emit(program, value, input(2));
  value = Binary{BinaryKind::Mul}.emit(program, value, program.input(1, in[1].dtype()));
  program.finish(program.convert(value, out.dtype()));
  runQuantization(groups, program, in, in[0].dtype(), out);
}

Types DynamicQuantizeLinear::infer(Operands in) {
  requireDType(in[0], DType::Float32, "the input");
  return {in[0].withDType(DType::UInt8), {DType::Float32, {}}, {DType::UInt8, {}}};
}

void DynamicQuantizeLinear::run(Inputs in, Outputs& out) {
  const auto [x, result] = denseInputAndOutput(in, out);
  const kernels::Quantization quantization = kernels::quantizationFor(x.data<float>(), x.size());
  kernels::quantize(x.data<float>(), x.size(), quantization, result.data<uint8_t>());
  out.set(1, Tensor::scalar(quantization.scale));
  out.set(2, Tensor::scalar(quantization.zeroPoint));
}

}  // namespace stridewise
