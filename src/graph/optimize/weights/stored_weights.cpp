#include "graph/optimize/weights/stored_weights.h"

#include "graph/optimize/passes/product_patterns.h"
#include "ops/elementwise/cast.h"
#include "ops/layout/reshape.h"
#include "ops/matmul/prepack.h"
#include "shape/axes.h"

namespace stridewise {
namespace {

using kernels::WeightFormat;

bool isProductFloat(DType dtype) { return dtype == DType::Float32 || dtype == DType::Float16; }

/// Looks through casts to floats. One whose dtype follows a value that is no constant may change.
ValueId beforeFloatCasts(const Rewriter& rewriter, ValueId id) {
  while (const Node* cast = rewriter.producer<Cast>(id)) {
    const ValueId like = inputOf(*cast, 1);
    if (!isProductFloat(rewriter.typeOf(id).dtype) ||
        (like != kNoValue && rewriter.constantOf(like) == nullptr)) {
      break;
    }
    id = cast->inputs[0];
  }
  return id;
}

/// Whether the scales follow blocks down the columns of a matrix.
bool hasBlocksAlongDepth(const StoredWeights& weights) {
  if (weights.dequantize == nullptr || weights.shape.size() != 2) return false;
  const QuantizationGroups& groups = weights.dequantize->op.as<DequantizeLinear>()->groups;
  return groups.blockSize > 0 && normalizeAxis(groups.axis, 2) != weights.columnAxis;
}

/// Packs a scale or a zero point; `kNoValue` if it cannot be.
ValueId packBlockValues(Rewriter& rewriter, const StoredWeights& weights, size_t input,
                        Index blocks, int64_t groups) {
  if (const Tensor values = weights.perBlock(rewriter, input, blocks)) {
    return prepacked(rewriter, PackPanels{{}, groups}, rewriter.addConstant(values));
  }
  const Node* decode =
      rewriter.producer<Decode>(beforeFloatCasts(rewriter, weights.dequantize->inputs[input]));
  if (decode == nullptr || !rewriter.constantOf(decode->inputs[0]) ||
      !hasBlocksAlongDepth(weights)) {
    return kNoValue;
  }
  return prepacked(rewriter, PackPanels{{}, weights.columnAxis == 0 ? 1 : 0},
                   prepacked(rewriter, decode->op, decode->inputs[0]));
}

/// Fills in the blocks, scales and zero points. Returns false if the kernels cannot apply them.
bool packScales(Rewriter& rewriter, const StoredWeights& weights, int64_t groups, bool isSigned,
                PackedOperand& packed) {
  kernels::WeightCoding& coding = packed.matrix.coding;
  coding.blockSize = ceilDiv<Index>(packed.matrix.depth, 32) * 32;
  ValueId& scales = packed.inputs[PackedMatMul::kScales];
  if (weights.dequantize == nullptr) {
    const Tensor ones = Tensor::scalar(1.0F).broadcastTo({packed.matrix.columns, 1});
    scales = prepacked(rewriter, PackPanels{{}, groups}, rewriter.addConstant(ones));
    return true;
  }
  const auto& op = *weights.dequantize->op.as<DequantizeLinear>();
  if (hasBlocksAlongDepth(weights)) {
    coding.blockSize = static_cast<Index>(std::min<int64_t>(op.groups.blockSize, coding.blockSize));
    coding.roundsLeft = op.allowsRounding;
  }
  const Index blocks = ceilDiv(packed.matrix.depth, coding.blockSize);
  if (coding.blockSize % coding.codesPerLane() != 0) return false;
  scales = packBlockValues(rewriter, weights, 1, blocks, groups);
  const ValueId zeroPoint = inputOf(*weights.dequantize, 2);
  if (scales == kNoValue || zeroPoint == kNoValue) return scales != kNoValue;

  const bool hasTable = packed.inputs[PackedMatMul::kTable] != kNoValue;
  if (const Tensor* values = rewriter.constantOf(zeroPoint)) {
    const auto first = values->element<float>(0);
    Index same = 1;
    while (same < values->size() && values->element<float>(same) == first) ++same;
    if (same == values->size()) {
      coding.zeroPoint += first;
      return !hasTable || first == 0;
    }
  }
  if (hasTable || isSigned != (rewriter.typeOf(zeroPoint).dtype == DType::Int8)) return false;
  packed.inputs[PackedMatMul::kZeroPoints] = packBlockValues(rewriter, weights, 2, blocks, groups);
  return packed.inputs[PackedMatMul::kZeroPoints] != kNoValue;
}

bool packCodes(Rewriter& rewriter, const StoredWeights& weights, int64_t groups,
               PackedOperand& packed) {
  kernels::WeightCoding& coding = packed.matrix.coding;
  const DType holder = weights.decode ? holderOf(weights.decode->type) : weights.raw.dtype();
  const int bits = weights.decode ? bitsOf(weights.decode->type) : 8;
  // A convolution reorders its weights, which only whole bytes allow.
  const bool becomesBytes = bits < 8 && weights.shape.size() > 2;
  coding.format = WeightFormat::Codes;
  coding.bits = becomesBytes ? 8 : bits;
  if (isFloat(holder)) {
    if (becomesBytes) return false;
    coding.swapsNibbles = weights.decode->type >= NarrowType::BnbFloat4;
    packed.inputs[PackedMatMul::kTable] = rewriter.addConstant(codeTableOf(weights.decode->type));
  }
  PackPanels packer{{kernels::PanelOrder::Quads}, groups};
  if (holder == DType::Int8) {
    coding.zeroPoint = static_cast<float>(1 << (coding.bits - 1));
    packer.layout.flip = coding.bits == 8 ? 0x80 : coding.bits == 4 ? 0x88 : 0xAA;
  }
  if (!packScales(rewriter, weights, groups, holder == DType::Int8, packed)) return false;

  const bool runsAcross = coding.bits < 8 && weights.columnAxis == 1;
  if (runsAcross && coding.swapsNibbles) return false;
  ValueId codes =
      rewriter.addConstant(runsAcross ? weights.raw : weights.columnsFirst(weights.raw));
  if (becomesBytes) codes = prepacked(rewriter, *weights.decode, codes);
  if (runsAcross) {
    codes = prepacked(rewriter, PackDownColumns{bits, packed.matrix.columns}, codes);
    packer.groups = 0;
  }
  packed.inputs[PackedMatMul::kPanels] = prepacked(rewriter, packer, codes);
  return true;
}

}  // namespace

Tensor StoredWeights::perBlock(const Rewriter& rewriter, size_t input, Index blocks) const {
  const Tensor* values = rewriter.constantOf(beforeFloatCasts(rewriter, dequantize->inputs[input]));
  if (values == nullptr) return {};
  const Extents spread{shape[columnAxis], blocks};
  if (values->size() == 1) return values->view({}, {}).broadcastTo(spread);
  if (hasBlocksAlongDepth(*this)) return columnsFirst(*values);
  const QuantizationGroups& groups = dequantize->op.as<DequantizeLinear>()->groups;
  const bool isPerColumn = groups.blockSize == 0 && !groups.broadcasts &&
                           normalizeAxis(groups.axis, shape.size()) == columnAxis;
  return isPerColumn ? values->view(spread, {values->stride(0), 0}) : Tensor();
}

std::optional<StoredWeights> findStoredWeights(const Rewriter& rewriter, ValueId id,
                                               size_t columnAxis) {
  const Type& type = rewriter.typeOf(id);
  if (!isProductFloat(type.dtype) || !type.isStatic() || type.rank() < 2 ||
      type.elementCount().is(0)) {
    return std::nullopt;
  }
  StoredWeights weights;
  weights.dtype = type.dtype;
  weights.columnAxis = columnAxis;
  for (id = beforeFloatCasts(rewriter, id); type.rank() == 2;) {
    const Node* transpose = rewriter.producer<Transpose>(id);
    if (transpose == nullptr) break;
    weights.columnAxis = transpose->op.as<Transpose>()->order(2)[weights.columnAxis];
    id = beforeFloatCasts(rewriter, transpose->inputs[0]);
  }
  weights.dequantize = rewriter.producer<DequantizeLinear>(id);
  if (weights.dequantize != nullptr) id = beforeFloatCasts(rewriter, weights.dequantize->inputs[0]);
  const Node* decode = rewriter.producer<Decode>(id);
  const Tensor* raw = rewriter.constantOf(decode != nullptr ? decode->inputs[0] : id);
  if (raw == nullptr) return std::nullopt;
  if (decode != nullptr) weights.decode = *decode->op.as<Decode>();
  weights.raw = *raw;
  weights.shape = rewriter.typeOf(id).extents();
  return weights;
}

std::optional<PackedOperand> packStoredWeights(Rewriter& rewriter, const StoredWeights& weights,
                                               int64_t groups) {
  Index count = 1;
  for (const Index size : weights.shape) count *= size;
  const Index columns = weights.shape[weights.columnAxis];
  PackedOperand packed{{count / columns, columns, weights.dtype},
                       ValueIds(PackedMatMul::kTable + 1, kNoValue)};
  const DType dtype = weights.raw.dtype();
  if (dtype == DType::Int8 || dtype == DType::UInt8) {
    if (!packCodes(rewriter, weights, groups, packed)) return std::nullopt;
    return packed;
  }
  if (weights.dequantize != nullptr || !(weights.decode || isProductFloat(dtype)))
    return std::nullopt;
  packed.matrix.coding.format = weights.decode            ? WeightFormat::BFloat16
                                : dtype == DType::Float32 ? WeightFormat::Float32
                                : kernels::holdsFiniteHalves(weights.raw)
                                    ? WeightFormat::FiniteFloat16
                                    : WeightFormat::Float16;
  packed.inputs[PackedMatMul::kPanels] = prepacked(
      rewriter, PackPanels{{}, groups}, rewriter.addConstant(weights.columnsFirst(weights.raw)));
  return packed;
}

ValueId prepacked(Rewriter& rewriter, const Op& packer, ValueId weights) {
  return rewriter.insert(Prepack{packer}, {weights})[0];
}

}  // namespace stridewise
