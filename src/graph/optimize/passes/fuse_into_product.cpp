#include "graph/optimize/passes/fuse_into_product.h"

#include <cmath>

#include "graph/optimize/passes/product_patterns.h"
#include "ops/elementwise/cast.h"
#include "ops/matmul/packed_matmul.h"
#include "ops/quantized/integer_product.h"
#include "ops/quantized/quantize.h"

namespace stridewise {
namespace {

/// All three products have these two inputs in the same places.
constexpr size_t kBiasInput = PackedMatMul::kBias;
constexpr size_t kAddendInput = PackedMatMul::kAddend;
static_assert(kBiasInput == IntegerProduct::kBias && kAddendInput == IntegerProduct::kAddend);

/// The axis of a ranked result that runs over the product's columns.
size_t columnAxisOf(const Node& product, const Type& result) {
  const auto* integer = product.op.as<IntegerProduct>();
  return product.op.as<PackedConv>() || (integer && integer->conv) ? 1 : result.rank() - 1;
}

/// Whether a value has one element, or one for each column and no more axes than the result.
bool isPerColumn(const Type& values, const Node& product, const Type& result) {
  if (!result.ranked || !values.isStatic() || values.dtype != result.dtype ||
      values.rank() > result.rank()) {
    return false;
  }
  const size_t axis = columnAxisOf(product, result);
  const size_t missing = result.rank() - values.rank();
  const Dim count = values.elementCount();
  return count.is(1) ||
         (axis >= missing && count == result.dims[axis] && count == values.dims[axis - missing]);
}

/// Sets an input of an integer product that has no scale yet.
bool fusePerColumn(Rewriter& rewriter, const Node& node, ValueId sums, size_t side, size_t input) {
  const Node* product = rewriter.soleProducer<IntegerProduct>(sums);
  const ValueId values = node.inputs[1 - side];
  if (product == nullptr || rewriter.typeOf(sums).dtype != DType::Int32 ||
      inputOf(*product, input) != kNoValue ||
      !isPerColumn(rewriter.typeOf(values), *product, rewriter.typeOf(node.inputs[side]))) {
    return false;
  }
  rewriter.replace(node, product->op, inputsWith(*product, input, values));
  return true;
}

/// The float32 product that gives the value to one reader, and has no clamp yet.
const Node* unclampedProduct(const Rewriter& rewriter, ValueId id) {
  if (rewriter.typeOf(id).dtype != DType::Float32) return nullptr;
  const auto find = [&]<class Product>() -> const Node* {
    const Node* node = rewriter.soleProducer<Product>(id);
    return node != nullptr && !node->op.as<Product>()->clamp.isActive() ? node : nullptr;
  };
  if (const Node* matMul = find.operator()<PackedMatMul>()) return matMul;
  if (const Node* conv = find.operator()<PackedConv>()) return conv;
  return find.operator()<IntegerProduct>();
}

bool fuseTerm(Rewriter& rewriter, const Node& node, size_t side) {
  const Node* product = unclampedProduct(rewriter, node.inputs[side]);
  if (product == nullptr || inputOf(*product, kAddendInput) != kNoValue) return false;
  const ValueId term = node.inputs[1 - side];
  const Type type = rewriter.typeOf(node.inputs[side]);
  if (type.ranked && inputOf(*product, kBiasInput) == kNoValue) {
    const size_t axis = columnAxisOf(*product, type);
    if (const Tensor bias = constantAlongAxis(rewriter, term, type.rank(), axis,
                                              static_cast<Index>(type.dims[axis].value()))) {
      rewriter.replace(node, product->op,
                       inputsWith(*product, kBiasInput, rewriter.addConstant(bias)));
      return true;
    }
  }
  const auto* conv = product->op.as<PackedConv>();
  if (type != rewriter.typeOf(term) || (conv && conv->isDepthwise(DType::Float32))) return false;
  rewriter.replace(node, product->op, inputsWith(*product, kAddendInput, term));
  return true;
}

/// Reads an optional bound of a Clip into `bound`; false unless it is omitted or a plain number.
bool readClipBound(const Rewriter& rewriter, ValueId id, float& bound) {
  if (id == kNoValue) return true;
  const Tensor* constant = rewriter.constantOf(id);
  if (constant == nullptr || constant->rank() != 0) return false;
  bound = constant->element<float>(0);
  return !std::isnan(bound);
}

std::optional<kernels::Clamp> clampOf(const Rewriter& rewriter, const Node& node) {
  if (const auto* unary = node.op.as<Unary>(); unary != nullptr && unary->kind == UnaryKind::Relu) {
    return kernels::Clamp{.low = 0};
  }
  kernels::Clamp clamp;
  if (node.op.as<Clip>() != nullptr && readClipBound(rewriter, inputOf(node, 1), clamp.low) &&
      readClipBound(rewriter, inputOf(node, 2), clamp.high)) {
    return clamp;
  }
  return std::nullopt;
}

void fuseClamp(Rewriter& rewriter, const Node& node, const kernels::Clamp& clamp) {
  const Node* product = unclampedProduct(rewriter, node.inputs[0]);
  if (product == nullptr || rewriter.typeOf(node.outputs[0]).dtype != DType::Float32) return;
  const auto clamped = [&](auto op) -> Op {
    op.clamp = clamp;
    return op;
  };
  const Op& op = product->op;
  rewriter.replace(node,
                   op.as<PackedMatMul>() ? clamped(*op.as<PackedMatMul>())
                   : op.as<PackedConv>() ? clamped(*op.as<PackedConv>())
                                         : clamped(*op.as<IntegerProduct>()),
                   product->inputs);
}

void fuseQuantization(Rewriter& rewriter, const Node& node, const QuantizeLinear& quantize) {
  const Node* product = rewriter.soleProducer<IntegerProduct>(node.inputs[0]);
  const DType dtype = rewriter.typeOf(node.outputs[0]).dtype;
  const auto isOneFloat = [&](ValueId id) {
    return rewriter.typeOf(id).dtype == DType::Float32 && rewriter.typeOf(id).elementCount().is(1);
  };
  ValueId zeroPoint = inputOf(node, 2);
  if (product == nullptr || rewriter.typeOf(node.inputs[0]).dtype != DType::Float32 ||
      inputOf(*product, kAddendInput) != kNoValue || itemSize(dtype) != 1 || quantize.precision ||
      !isOneFloat(node.inputs[1]) ||
      (zeroPoint != kNoValue && !rewriter.typeOf(zeroPoint).elementCount().is(1))) {
    return;
  }
  if (zeroPoint == kNoValue) zeroPoint = rewriter.addConstant(Tensor::zeros(dtype, {}));
  ValueIds inputs = inputsWith(*product, IntegerProduct::kResultZeroPoint, zeroPoint);
  inputs[IntegerProduct::kResultScale] = node.inputs[1];
  rewriter.replace(node, product->op, inputs);
}

}  // namespace

void fuseIntoProduct(Rewriter& rewriter, const Node& node) {
  if (const auto* quantize = node.op.as<QuantizeLinear>())
    return fuseQuantization(rewriter, node, *quantize);
  if (const auto clamp = clampOf(rewriter, node)) return fuseClamp(rewriter, node, *clamp);
  for (const size_t side : {0, 1}) {
    if (isBinary(node, BinaryKind::Add)) {
      if (fusePerColumn(rewriter, node, node.inputs[side], side, IntegerProduct::kOffset) ||
          fuseTerm(rewriter, node, side)) {
        return;
      }
    } else if (isBinary(node, BinaryKind::Mul)) {
      const Node* cast = rewriter.soleProducer<Cast>(node.inputs[side]);
      if (cast != nullptr && rewriter.typeOf(node.inputs[side]).dtype == DType::Float32 &&
          fusePerColumn(rewriter, node, cast->inputs[0], side, IntegerProduct::kScale)) {
        return;
      }
    }
  }
}

}  // namespace stridewise
