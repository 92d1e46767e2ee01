#include "ops/elementwise/elementwise.h"

#include <array>

#include "parallel/parallel.h"
#include "tensor/walk.h"

namespace stridewise {
namespace {

using kernels::RowKernel;

[[noreturn]] void refuseBool(std::string_view advice) {
  fail(ErrorCode::DType, "bool is not supported; ", advice);
}

DType unaryDType(UnaryKind kind, DType x) {
  if (givesBool(kind)) return DType::Bool;
  if (x == DType::Bool && kind == UnaryKind::Neg) refuseBool("use logicalNot");
  if (x == DType::Bool && kind == UnaryKind::Sign) refuseBool("cast it to a number first");
  return keepsDType(kind) ? x : floatFor(x);
}

DType arithmeticDType(BinaryKind kind, DType a, DType b) {
  if (kind == BinaryKind::TruncPow && !isFloat(a) && isFloat(b)) return DType::Float64;
  if (kind == BinaryKind::Div && !isFloat(a) && !isFloat(b)) return DType::Float32;
  const DType common = promote(a, b);
  if (kind == BinaryKind::Atan2) return floatFor(common);
  if (isBitwise(kind) && !isInteger(common)) {
    fail(ErrorCode::DType, "needs integers that one dtype holds, not ", a, " and ", b);
  }
  if (common != DType::Bool) return common;
  if (kind == BinaryKind::Sub) refuseBool("use logicalXor");
  const bool hasBoolForm = kind == BinaryKind::Add || kind == BinaryKind::Mul ||
                           kind == BinaryKind::Max || kind == BinaryKind::Min;
  return hasBoolForm ? DType::Bool : DType::Int8;
}

DType binaryDType(BinaryKind kind, DType a, DType b) {
  if (givesBool(kind)) return DType::Bool;
  return kind == BinaryKind::TruncPow ? a : arithmeticDType(kind, a, b);
}

/// `a > b` is `b < a`, which halves the loops for comparisons.
std::optional<Binary> mirrorOf(BinaryKind kind) {
  if (kind == BinaryKind::Greater) return Binary{BinaryKind::Less};
  if (kind == BinaryKind::GreaterOrEqual) return Binary{BinaryKind::LessOrEqual};
  return std::nullopt;
}

RowKernel binaryKernel(BinaryKind kind, DType a, DType b) {
  if (isPower(kind) && isFloat(a) && isInteger(b) && itemSize(b) >= 4) {
    return kernels::integerPowerKernel(a, b);
  }
  return givesBool(kind) ? kernels::predicateKernel(kind, a, b)
                         : kernels::arithmeticKernel(kind, arithmeticDType(kind, a, b));
}

/// Whether a kernel can take `x` as it lies, along with a contiguous result.
bool isOneRow(const Tensor& x, DType dtype, Index size) {
  return x.dtype() == dtype && x.size() == size && x.isContiguous();
}

/// Runs a kernel straight on operands that are matrices of long, contiguous rows, as in adding a
/// bias. False, having done nothing, for any other layout.
[[gnu::noinline]] bool runOnRows(const RowKernel& kernel, const Tensor& a, const Tensor& b,
                                 const Tensor& result) {
  if (a.dtype() != kernel.a || b.dtype() != kernel.b || result.dtype() != kernel.result ||
      result.size() == 0) {
    return false;
  }
  Walk walk(result.shape(), {&result, &a, &b});
  walk.orderBy(0);
  walk.collapse();
  const Walk::Axis row = walk.takeInner();
  const Walk::Axis rows = walk.takeInner();
  // Threads share whole rows, so there must be several.
  if (walk.rank() > 0 || row.size < 4 * kernels::kGroup || rows.size < 16 || row.stride[0] != 1 ||
      row.stride[1] != 1 || row.stride[2] != 1) {
    return false;
  }
  const std::array sizes{result.itemSize(), a.itemSize(), b.itemSize()};
  const std::array starts{result.bytes(), a.bytes(), b.bytes()};
  parallelFor(rows.size, row.size * kernel.cost(), [&](Index begin, Index end, int) {
    for (Index i = begin; i < end; ++i) {
      const auto at = [&](size_t k) {
        return advanceBytes(starts[k], i * rows.stride[k], sizes[k]);
      };
      kernel.run(at(0), {{at(1)}, {at(2)}}, row.size);
    }
  });
  return true;
}

void runBinary(Binary op, const Tensor& a, const Tensor& b, const Tensor& result) {
  const RowKernel kernel = binaryKernel(op.kind, a.dtype(), b.dtype());
  const Index size = result.size();
  alignas(16) std::array<std::byte, kernels::kMaxGroupBytes> group;
  const auto streamOf = [&](const Tensor& x, DType dtype) -> kernels::Stream {
    if (isOneRow(x, dtype, size)) return {x.bytes()};
    if (x.size() != 1 || x.dtype() != dtype || size == 0) return {};
    return kernels::repeated(group.data(), x.bytes(), x.itemSize());
  };
  const kernels::RowInputs row{streamOf(a, kernel.a), streamOf(b, kernel.b)};
  if (row.a.data != nullptr && row.b.data != nullptr && isOneRow(result, kernel.result, size)) {
    kernel.runShared(result.bytes(), row, size);
    return;
  }
  if (runOnRows(kernel, a, b, result)) return;
  BlockProgram program;
  const BlockProgram::Value first = program.input(0, a.dtype());
  program.finish(op.emit(program, first, program.input(1, b.dtype())));
  program.run(std::array{&a, &b}, result);
}

}  // namespace

std::string_view Unary::name() const {
  static constexpr std::array kNames{
      "Neg",        "Abs",   "Sign",  "Floor",     "Ceil",        "Round",     "Relu",  "Sqrt",
      "Reciprocal", "Exp",   "Log",   "Sin",       "Cos",         "Tanh",      "Erf",   "Sigmoid",
      "Softplus",   "Gelu",  "Gelu",  "LeakyRelu", "HardSigmoid", "HardSwish", "Elu",   "Asin",
      "Acos",       "Atan",  "Tan",   "Sinh",      "Cosh",        "Asinh",     "Acosh", "Atanh",
      "Expm1",      "Log1p", "Log10", "IsNaN",     "IsInf",       "Not"};
  static_assert(kNames.size() == static_cast<size_t>(UnaryKind::Not) + 1);
  return kNames[static_cast<size_t>(kind)];
}

Types Unary::infer(Operands in) const { return {in[0].withDType(unaryDType(kind, in[0].dtype))}; }

void Unary::run(Inputs in, Outputs& out) const {
  const Tensor& x = in[0];
  const Tensor& result = out.allocateElementwise(in);
  const RowKernel kernel = kernels::unaryKernel(kind, x.dtype());
  if (kernel.loop != nullptr && isOneRow(x, kernel.a, x.size()) &&
      isOneRow(result, kernel.result, x.size())) {
    kernel.runShared(result.bytes(), {{x.bytes()}, {}, alpha, beta}, x.size());
    return;
  }
  BlockProgram program;
  program.finish(emit(program, program.input(0, x.dtype())));
  program.run(in, result);
}

BlockProgram::Value Unary::emit(BlockProgram& program, BlockProgram::Value x) const {
  const RowKernel kernel = kernels::unaryKernel(kind, x.dtype);
  if (kernel.loop == nullptr) return x;
  return program.convert(program.apply(kernel, x, std::nullopt, alpha, beta),
                         unaryDType(kind, x.dtype));
}

std::string_view Binary::name() const {
  static constexpr std::array kNames{
      "Add",   "Sub",        "Mul",       "Div",         "Div",      "Pow",
      "Pow",   "Mod",        "Mod",       "Max",         "Min",      "PRelu",
      "Atan2", "BitwiseAnd", "BitwiseOr", "BitwiseXor",  "BitShift", "BitShift",
      "Equal", "NotEqual",   "Less",      "LessOrEqual", "Greater",  "GreaterOrEqual",
      "And",   "Or",         "Xor"};
  static_assert(kNames.size() == static_cast<size_t>(BinaryKind::Xor) + 1);
  return kNames[static_cast<size_t>(kind)];
}

Types Binary::infer(Operands in) const {
  if (kind == BinaryKind::PRelu) checkBroadcastsTo(in[1], in[0]);
  Types types;
  types.push_back(broadcastShapes(in[0], in[1]));
  types[0].dtype = binaryDType(kind, in[0].dtype, in[1].dtype);
  return types;
}

void Binary::run(Inputs in, Outputs& out) const {
  const std::optional<Binary> mirror = mirrorOf(kind);
  runBinary(mirror.value_or(*this), in[mirror ? 1 : 0], in[mirror ? 0 : 1],
            out.allocateElementwise(in));
}

BlockProgram::Value Binary::emit(BlockProgram& program, BlockProgram::Value a,
                                 BlockProgram::Value b) const {
  if (const std::optional<Binary> mirror = mirrorOf(kind)) return mirror->emit(program, b, a);
  return program.convert(program.apply(binaryKernel(kind, a.dtype, b.dtype), a, b),
                         binaryDType(kind, a.dtype, b.dtype));
}

Types Clip::infer(Operands in) {
  Type result = in[0];
  for (const size_t bound : {1, 2}) {
    if (!in.has(bound)) continue;
    result = broadcastShapes(result, in[bound]);
    result.dtype = promote(result.dtype, in[bound].dtype);
  }
  return {result};
}

void Clip::run(Inputs in, Outputs& out) {
  BlockProgram program;
  const auto read = [&](size_t i) {
    return in.has(i) ? std::optional(program.input(i, in[i].dtype())) : std::nullopt;
  };
  program.finish(emit(program, *read(0), read(1), read(2)));
  program.run(in, out.allocateElementwise(in));
}

BlockProgram::Value Clip::emit(BlockProgram& program, BlockProgram::Value x,
                               std::optional<BlockProgram::Value> low,
                               std::optional<BlockProgram::Value> high) {
  if (low) x = Binary{BinaryKind::Max}.emit(program, x, *low);
  return high ? Binary{BinaryKind::Min}.emit(program, x, *high) : x;
}

}  // namespace stridewise
