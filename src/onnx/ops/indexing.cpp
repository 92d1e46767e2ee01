// Gathers, scatters, slices and layout.
#include <array>

#include "onnx/import/adapter.h"
#include "ops/elementwise/select.h"
#include "ops/indexing/gather.h"
#include "ops/indexing/nonzero.h"
#include "ops/indexing/scatter.h"
#include "ops/indexing/scatter_mean.h"
#include "ops/layout/concat.h"
#include "ops/layout/pad.h"
#include "ops/layout/slice.h"
#include "ops/layout/squeeze.h"
#include "ops/layout/trilu.h"

namespace stridewise::onnx {
namespace {

/// For an operator whose only attribute is `axis`, with the same default as in ONNX.
template <Operator T>
void lowerWithAxis(OnnxNode& node) {
  T op;
  op.axis = node.get<int64_t>("axis", op.axis);
  node.become(op);
}

void lowerCompress(OnnxNode& node) { node.become(Compress{node.find<int64_t>("axis")}); }

void lowerConcat(OnnxNode& node) { node.become(Concat{node.require<int64_t>("axis")}); }

void lowerGatherND(OnnxNode& node) { node.become(GatherND{node.get<int64_t>("batch_dims", 0)}); }

kernels::ScatterMode scatterModeOf(OnnxNode& node) {
  return node.choose<kernels::ScatterMode>("reduction", {"none", "add", "mul", "max", "min"});
}

bool scattersMean(OnnxNode& node) {
  return node.opset() >= 29 && node.find<std::string_view>("reduction") == "mean";
}

void lowerScatterElements(OnnxNode& node) {
  const int64_t axis = node.get<int64_t>("axis", 0);
  node.become(scattersMean(node) ? Op(ScatterMean{axis})
                                 : Op(ScatterElements{axis, scatterModeOf(node)}));
}

void lowerScatterND(OnnxNode& node) {
  node.become(scattersMean(node) ? Op(ScatterMean{}) : Op(ScatterND{scatterModeOf(node)}));
}

Pad padOf(OnnxNode& node) {
  constexpr std::array kModes{BorderMode::Constant, BorderMode::Edge, BorderMode::Reflect,
                              BorderMode::Wrap};
  return {kModes[node.choose<size_t>("mode", {"constant", "edge", "reflect", "wrap"})]};
}

void lowerPad(OnnxNode& node) { node.become(padOf(node)); }

void lowerPadAttributes(OnnxNode& node) {
  node.become(padOf(node), {node.input(0), node.constant(node.require<Ints>("pads")),
                            node.constant(Tensor::scalar(node.get<float>("value", 0)))});
}

void lowerSliceAttributes(OnnxNode& node) {
  node.become(Slice{},
              {node.input(0), node.constant(node.require<Ints>("starts")),
               node.constant(node.require<Ints>("ends")), node.constant(node.find<Ints>("axes"))});
}

/// An empty list counts as none, as it does in ONNX Runtime.
ValueId listAttribute(OnnxNode& node, std::string_view name) {
  const Ints list = node.get<Ints>(name, {});
  return list.empty() ? kNoValue : node.constant(list);
}

void becomeSplit(OnnxNode& node, ValueId sizes) {
  Split split{node.get<int64_t>("axis", 0), static_cast<int64_t>(node.outputCount())};
  const auto count = node.opset() >= 18 ? node.find<int64_t>("num_outputs") : std::nullopt;
  if (count && sizes != kNoValue) fail(ErrorCode::Model, "it has both split and num_outputs");
  if (count) {
    split.count = *count;
    split.rule = Split::Rule::LastSmaller;
  } else if (sizes != kNoValue) {
    split.rule = Split::Rule::BySizes;
  }
  node.become(split, {node.input(0), sizes});
}

void lowerSplit(OnnxNode& node) { becomeSplit(node, node.input(1)); }

void lowerSplitAttribute(OnnxNode& node) { becomeSplit(node, listAttribute(node, "split")); }

void lowerSqueezeAttribute(OnnxNode& node) {
  node.become(Squeeze{}, {node.input(0), listAttribute(node, "axes")});
}

void lowerUnsqueezeAttribute(OnnxNode& node) {
  node.become(Unsqueeze{}, {node.input(0), node.constant(node.require<Ints>("axes"))});
}

void lowerTrilu(OnnxNode& node) { node.become(Trilu{node.get<bool>("upper", true)}); }

constexpr auto kIndexingAdapters = std::to_array<Adapter>({
    {"Compress", 9, 2, 1, lowerCompress},
    {"Concat", 4, {1, Arity::kAny}, 1, lowerConcat},
    {"Flatten", 1, 1, 1, lowerWithAxis<Flatten>},
    {"Gather", 1, 2, 1, lowerWithAxis<Gather>},
    {"GatherElements", 11, 2, 1, lowerWithAxis<GatherElements>},
    {"GatherND", 11, 2, 1, lowerTo<GatherND>},
    {"GatherND", 12, 2, 1, lowerGatherND},
    {"NonZero", 9, 1, 1, lowerTo<NonZero>},
    {"Pad", 2, 1, 1, lowerPadAttributes},
    {"Pad", 11, {2, 3}, 1, lowerPad},
    {"Pad", 18, {2, 4}, 1, lowerPad},
    {"ScatterElements", 11, 3, 1, lowerWithAxis<ScatterElements>},
    {"ScatterElements", 16, 3, 1, lowerScatterElements},
    {"ScatterND", 11, 3, 1, lowerTo<ScatterND>},
    {"ScatterND", 16, 3, 1, lowerScatterND},
    {"Slice", 1, 1, 1, lowerSliceAttributes},
    {"Slice", 10, {3, 5}, 1, lowerTo<Slice>},
    {"Split", 2, 1, {1, Arity::kAny}, lowerSplitAttribute},
    {"Split", 13, {1, 2}, {1, Arity::kAny}, lowerSplit},
    {"Squeeze", 1, 1, 1, lowerSqueezeAttribute},
    {"Squeeze", 13, {1, 2}, 1, lowerTo<Squeeze>},
    {"Tile", 6, 2, 1, lowerTo<Tile>},
    {"Trilu", 14, {1, 2}, 1, lowerTrilu},
    {"Unsqueeze", 1, 1, 1, lowerUnsqueezeAttribute},
    {"Unsqueeze", 13, 2, 1, lowerTo<Unsqueeze>},
    {"Where", 9, 3, 1, lowerTo<Where>},
});

}  // namespace

Adapters indexingAdapters() { return kIndexingAdapters; }

}  // namespace stridewise::onnx
