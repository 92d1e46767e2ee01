// Weights of a few bits in blocks. Each operator is spelt as the widening of its weights and a
// plain MatMul or Gather, which a graph then packs so that the weights stay narrow.
#include <array>

#include "onnx/import/adapter.h"
#include "onnx/import/primitives.h"
#include "onnx/ops/products.h"
#include "ops/indexing/gather.h"
#include "ops/layout/reshape.h"
#include "ops/layout/slice.h"
#include "ops/matmul/matmul.h"
#include "shape/axes.h"

namespace stridewise::onnx {
namespace {

int64_t checkedSize(std::string_view name, int64_t size) {
  if (size < 1 || size > kMaxElements) {
    fail(ErrorCode::Model, name, " must be from 1 to ", kMaxElements, ", not ", size);
  }
  return size;
}

int64_t requireSize(OnnxNode& node, std::string_view name) {
  return checkedSize(name, node.require<int64_t>(name));
}

int64_t readCodeBits(OnnxNode& node) {
  const auto bits = node.get<int64_t>("bits", 4);
  if (bits == 2 || bits == 4 || bits == 8) return bits;
  node.refuseAttribute("bits", text("= ", bits));
  return 8;
}

/// An input of any shape as one of `sizes`, with which it must have all its elements in common.
Wire withSizes(Wire x, const Ints& sizes, std::string_view role) {
  Expander& e = *x.expander;
  int64_t count = 1;
  for (const int64_t size : sizes) count *= size;
  if (e.isConstant(x) && !e.type(x).elementCount().is(count)) {
    fail(ErrorCode::Shape, role, " must have ", count, " elements, but has shape ", e.type(x).dims);
  }
  return e.reshape(x, e.ints(sizes));
}

/// The first `length` unsigned codes of each row of bytes.
Wire unpackedCodes(Wire bytes, int64_t bits, int64_t length) {
  Expander& e = *bytes.expander;
  if (bits == 8) return e(Slice{}, {bytes, e.ints({0}), e.ints({length}), e.ints({-1})});
  return e(Decode{bits == 4 ? NarrowType::UInt4 : NarrowType::UInt2, length}, {bytes});
}

Wire middleCode(Expander& e, int64_t bits) {
  return e.constant(Tensor::scalar(static_cast<uint8_t>(1 << (bits - 1))));
}

/// Whether the group of each row is simply its block.
bool followsBlocks(Wire groups, int64_t blockSize) {
  if (!groups.expander->isConstant(groups)) return false;
  const Tensor values = groups.expander->value(groups);
  for (Index row = 0; row < values.size(); ++row) {
    if (values.element<int64_t>(row) != row / blockSize) return false;
  }
  return true;
}

void lowerMatMulNBits(OnnxNode& node) {
  const int64_t depth = requireSize(node, "K");
  const int64_t columns = requireSize(node, "N");
  const int64_t blockSize = requireSize(node, "block_size");
  const int64_t bits = readCodeBits(node);
  // The lower levels allow float16 and bfloat16, which gain nothing here.
  const bool allowsRounding = node.get<int64_t>("accuracy_level", 0) == 4;
  if (node.get<int64_t>("weight_prepacked", 0) != 0) node.refuseAttribute("weight_prepacked");
  if (blockSize * bits % 8 != 0)
    fail(ErrorCode::Model, "a block of ", blockSize, " is no whole bytes");
  node.expand([=](Expander& e) {
    const int64_t blocks = ceilDiv(depth, blockSize);
    Wire codes = withSizes(e.input(1), {columns, blocks * blockSize * bits / 8}, "B");
    codes = unpackedCodes(codes, bits, depth);
    Wire scales = withSizes(e.input(2), {columns, blocks}, "scales");
    Wire zeroPoints = e.input(3);
    if (!zeroPoints) {
      zeroPoints = middleCode(e, bits);
    } else if (isFloat(e.dtype(zeroPoints))) {
      zeroPoints = e.cast(withSizes(zeroPoints, {columns, blocks}, "zero_points"), DType::Float32);
      codes = e.cast(codes, DType::Float32);
    } else {
      zeroPoints = withSizes(zeroPoints, {columns, ceilDiv(blocks, 8 / bits)}, "zero_points");
      zeroPoints = unpackedCodes(zeroPoints, bits, blocks);
    }
    DequantizeLinear dequantize{.groups = {1, blockSize}, .allowsRounding = allowsRounding};
    if (e.input(4) && !followsBlocks(e.input(4), blockSize)) {
      const Wire groups = unpackedCodes(e.input(4), 8, depth);
      scales = e(Gather{1}, {scales, groups});
      if (e.input(3)) zeroPoints = e(Gather{1}, {zeroPoints, groups});
      dequantize.groups.blockSize = 1;
    }
    const Wire weights = asMatrix(e(dequantize, {codes, scales, zeroPoints}), true);
    const Wire product = e(MatMul{}, {e.input(0), weights});
    e.output(e.input(5) ? product + withSizes(e.input(5), {columns}, "bias") : product);
  });
}

void lowerMatMulBnb4(OnnxNode& node) {
  const int64_t depth = requireSize(node, "K");
  const int64_t columns = requireSize(node, "N");
  const int64_t blockSize = requireSize(node, "block_size");
  const auto table = node.require<int64_t>("quant_type");
  if (table != 0 && table != 1) fail(ErrorCode::Model, "quant_type must be 0 or 1, not ", table);
  const bool transposes = node.get<bool>("transB", true);
  node.ignore("training_mode");
  node.expand([=](Expander& e) {
    // Blocks run on from one row into the next, unless they divide it.
    const int64_t rows = depth % blockSize == 0 && depth % 2 == 0 ? columns : 1;
    const int64_t length = columns * depth / rows;
    const Decode decode{table == 0 ? NarrowType::BnbFloat4 : NarrowType::BnbNormalFloat4, length};
    const Wire codes = e(decode, {withSizes(e.input(1), {rows, ceilDiv<int64_t>(length, 2)}, "B")});
    const Wire scales = withSizes(e.input(2), {rows, ceilDiv(length, blockSize)}, "absmax");
    Wire weights = e(DequantizeLinear{{1, blockSize}}, {codes, scales});
    if (rows != columns) weights = e.reshape(weights, e.ints({columns, depth}));
    e.output(e(MatMul{}, {e.input(0), asMatrix(weights, transposes)}));
  });
}

/// Scales may be shared along the axes of the codes that are not in blocks.
Wire spreadScales(Wire scales, Wire codes, int64_t blockedAxis) {
  Expander& e = *scales.expander;
  if (e.type(scales).elementCount().is(1)) return scales;
  Ints sizes = prim::axesBetween(0, e.rank(codes));
  for (int64_t& axis : sizes) axis = e.size(codes, axis);
  sizes[normalizeAxis(blockedAxis, sizes.size())] = 1;
  return e(Expand{.bidirectional = true}, {scales, e.ints(sizes)});
}

/// Unlike in Gather, an index out of range gives zeros. The table has the shape of its `codes`.
Wire gatherOrZeros(Wire table, Wire indices, Gather gather, Wire codes) {
  Expander& e = *table.expander;
  const auto count = static_cast<double>(e.size(codes, gather.axis));
  const Wire clamped =
      prim::binary(BinaryKind::Max, prim::binary(BinaryKind::Min, indices, count - 1), -count);
  Wire isInRange = prim::binary(BinaryKind::Equal, clamped, indices);
  const size_t rank = e.rank(codes);
  for (size_t axis = normalizeAxis(gather.axis, rank) + 1; axis < rank; ++axis)
    isInRange = prim::unsqueeze(isInRange, {-1});
  return prim::where(isInRange, e(gather, {table, clamped}), 0);
}

void lowerGatherBlockQuantized(OnnxNode& node) {
  const Gather gather{node.get<int64_t>("gather_axis", 0)};
  const auto blockSize = node.get<int64_t>("block_size", 128);
  const DequantizeLinear dequantize{
      {node.get<int64_t>("quantize_axis", 1),
       blockSize == 0 ? kMaxElements : checkedSize("block_size", blockSize)}};
  const int64_t bits = readCodeBits(node);
  const bool isInBytes = !node.narrowTypeOf(0);
  node.expand(
      [=](Expander& e) {
        Wire codes = e.input(0);
        Wire zeroPoints = e.input(3);
        if (isInBytes) {
          codes = unpackedCodes(codes, bits, e.size(codes, -1) * (8 / bits));
          zeroPoints = zeroPoints ? unpackedCodes(zeroPoints, bits, e.size(e.input(2), -1))
                                  : middleCode(e, bits);
        }
        const Wire scales = spreadScales(e.input(2), codes, dequantize.groups.axis);
        e.output(
            gatherOrZeros(e(dequantize, {codes, scales, zeroPoints}), e.input(1), gather, codes));
      },
      {Expansion::Result::like(2)});
}

constexpr auto kMicrosoftBlockAdapters = std::to_array<Adapter>({
    {"GatherBlockQuantized", 1, {3, 4}, 1, lowerGatherBlockQuantized},
    {"MatMulBnb4", 1, 3, 1, lowerMatMulBnb4},
    {"MatMulNBits", 1, {3, 6}, 1, lowerMatMulNBits},
});

}  // namespace

Adapters microsoftBlockAdapters() { return kMicrosoftBlockAdapters; }

}  // namespace stridewise::onnx
