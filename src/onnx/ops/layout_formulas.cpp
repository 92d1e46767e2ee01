// The layout operators that are a few others in a row.
#include "onnx/import/adapter.h"
#include "onnx/import/primitives.h"
#include "ops/indexing/gather.h"
#include "ops/layout/pad.h"
#include "ops/layout/trilu.h"

namespace stridewise::onnx {
namespace {

void lowerFlatten(OnnxNode& node) {
  const int64_t axis = node.get<int64_t>("axis", 1);
  node.expand([=](Expander& e) {
    const Wire x = e.input(0);
    const auto rank = static_cast<int64_t>(e.rank(x));
    if (axis < -rank || axis > rank) {
      fail(ErrorCode::Shape, "axis ", axis, " is out of range [", -rank, ", ", rank, "] for ",
           e.type(x));
    }
    const auto cut = static_cast<size_t>(axis < 0 ? axis + rank : axis);
    e.output(prim::reshape(x, {prim::volume(x, 0, cut), prim::volume(x, cut, e.rank(x))}));
  });
}

int64_t readBlockSize(OnnxNode& node) {
  const auto size = node.require<int64_t>("blocksize");
  if (size < 1 || size > 32768)
    fail(ErrorCode::Value, "blocksize must lie between 1 and 32768, not ", size);
  return size;
}

/// Whether x may have at least this many channels.
bool mayHaveChannels(Wire x, int64_t least) {
  return x.expander->type(x).dims[1].bounds().max >= least;
}

/// Moves the six axes of `blocks` into `order`, where the channels end at `channelsEnd`, and merges
/// them into four. If there are enough to fill vectors, the copy puts the channels innermost, as
/// the convolutions around it like them.
Wire mergedBlocks(Wire blocks, Ints order, Index channelsEnd, bool isDeep, Wire batch,
                  Wire channels, Wire area) {
  Expander& e = *blocks.expander;
  if (!isDeep) return prim::reshape(e.transpose(blocks, order), {batch, channels, area});
  std::rotate(order.begin() + 1, order.begin() + channelsEnd, order.end());
  return e.transpose(prim::reshape(e.transpose(blocks, order), {batch, area, channels}),
                     {0, 3, 1, 2});
}

void lowerDepthToSpace(OnnxNode& node) {
  const int64_t size = readBlockSize(node);
  const bool channelsLead = node.opset() >= 11 && node.choose<bool>("mode", {"DCR", "CRD"});
  node.expand([=](Expander& e) {
    const Wire x = e.input(0);
    prim::requireRank(x, 4, 4);
    const Wire side = e.ints({size});
    const Wire channels = e.length(x, 1) / (side * side);
    const Wire depth =
        channelsLead ? e.join({channels, side, side}) : e.join({side, side, channels});
    e.output(mergedBlocks(prim::reshape(x, {e.length(x, 0), depth, e.shape(x, 2)}),
                          channelsLead ? Ints{0, 1, 4, 2, 5, 3} : Ints{0, 3, 4, 1, 5, 2}, 2,
                          mayHaveChannels(x, 16 * size * size), e.length(x, 0), channels,
                          e.shape(x, 2) * side));
  });
}

void lowerSpaceToDepth(OnnxNode& node) {
  const int64_t size = readBlockSize(node);
  const bool channelsLead = node.opset() >= 28 && node.choose<bool>("mode", {"DCR", "CRD"});
  node.expand([=](Expander& e) {
    const Wire x = e.input(0);
    prim::requireRank(x, 4, 4);
    const Wire side = e.ints({size});
    const Wire height = e.length(x, 2) / side;
    const Wire width = e.length(x, 3) / side;
    e.output(mergedBlocks(prim::reshape(x, {e.shape(x, 0, 2), height, side, width, side}),
                          channelsLead ? Ints{0, 1, 3, 5, 2, 4} : Ints{0, 3, 5, 1, 2, 4}, 4,
                          mayHaveChannels(x, 16), e.length(x, 0), e.length(x, 1) * side * side,
                          e.join({height, width})));
  });
}

void lowerCenterCropPad(OnnxNode& node) {
  const std::optional<Ints> listed = node.find<Ints>("axes");
  node.expand([=](Expander& e) {
    const Wire x = e.input(0);
    const Wire axes = e.ints(listed ? *listed : prim::axesBetween(0, e.rank(x)));
    const Wire sizes = e(Gather{}, {e.shape(x), axes});
    const Wire growth = e.reshape(e.cast(e.input(1), DType::Int64), e.shape(sizes)) - sizes;
    // A negative pad crops. The odd element goes at the end either way.
    const Wire before = growth / 2;
    e.output(e(Pad{}, {x, e.join({before, growth - before}), {}, axes}));
  });
}

void lowerEyeLike(OnnxNode& node) {
  const std::optional<DType> dtype = node.find<DType>("dtype");
  const int64_t diagonal = node.get<int64_t>("k", 0);
  node.expand(
      [=](Expander& e) {
        const Wire x = e.input(0);
        prim::requireRank(x, 2, 2);
        const Wire k = e.ints({diagonal});
        const Wire ones = prim::filled(e.shape(x), 1, dtype ? e.cast(k, *dtype) : x);
        e.output(e(Trilu{false}, {e(Trilu{true}, {ones, k}), k}));
      },
      {dtype ? Expansion::Result(*dtype) : Expansion::Result::like(0)});
}

void lowerReverseSequence(OnnxNode& node) {
  const int64_t batchAxis = node.get<int64_t>("batch_axis", 1);
  const int64_t timeAxis = node.get<int64_t>("time_axis", 0);
  if (std::min(batchAxis, timeAxis) != 0 || std::max(batchAxis, timeAxis) != 1) {
    fail(ErrorCode::Value, "batch_axis and time_axis must be 0 and 1, not ", batchAxis, " and ",
         timeAxis);
  }
  node.expand([=](Expander& e) {
    const Wire x = e.input(0);
    Ints order = prim::axesBetween(0, prim::requireRank(x, 2, kMaxRank));
    std::swap(order[0], order[static_cast<size_t>(batchAxis)]);
    const Wire lengths = prim::reshape(e.input(1), {e.length(x, batchAxis), e.ints({1})});
    const Wire time = prim::range(e.length(x, timeAxis));
    const Wire source =
        prim::where(prim::binary(BinaryKind::Less, time, lengths), lengths - 1 - time, time);
    e.output(
        e.transpose(e(GatherND{1}, {e.transpose(x, order), prim::unsqueeze(source, {2})}), order));
  });
}

constexpr auto kLayoutFormulaAdapters = std::to_array<Adapter>({
    {"CenterCropPad", 18, 2, 1, lowerCenterCropPad},
    {"DepthToSpace", 1, 1, 1, lowerDepthToSpace},
    {"EyeLike", 9, 1, 1, lowerEyeLike},
    {"Flatten", 1, 1, 1, lowerFlatten},
    {"ReverseSequence", 10, 2, 1, lowerReverseSequence},
    {"SpaceToDepth", 1, 1, 1, lowerSpaceToDepth},
});

}  // namespace

Adapters layoutFormulaAdapters() { return kLayoutFormulaAdapters; }

}  // namespace stridewise::onnx
