#include <array>

#include "onnx/import/adapter.h"
#include "ops/layout/concat.h"
#include "ops/layout/pad.h"
#include "ops/layout/reshape.h"
#include "ops/layout/shape_of.h"
#include "ops/layout/slice.h"
#include "ops/layout/squeeze.h"
#include "ops/layout/trilu.h"

namespace stridewise::onnx {
namespace {

void lowerShape(OnnxNode& node) {
  ShapeOf shape;
  shape.start = node.get<int64_t>("start", shape.start);
  shape.end = node.get<int64_t>("end", shape.end);
  node.become(shape);
}

void lowerReshape(OnnxNode& node) {
  node.become(Reshape{.zeroCopiesSize = !node.get<bool>("allowzero", false)});
}

void lowerTranspose(OnnxNode& node) { node.become(Transpose{node.find<Ints>("perm")}); }

void lowerExpand(OnnxNode& node) { node.become(Expand{.bidirectional = true}); }

void lowerConcat(OnnxNode& node) {
  node.become(Concat{.axis = node.require<int64_t>("axis"), .skipsEmpty = true});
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
  Split split{node.get<int64_t>("axis", 0), static_cast<int64_t>(node.listedOutputCount())};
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

/// In ONNX Runtime an empty list counts as none here too.
void lowerSqueeze(OnnxNode& node) {
  node.expand([](Expander& e) {
    const bool lists = e.input(1) && (e.rank(e.input(1)) == 0 || e.size(e.input(1), 0) > 0);
    e.output(e(Squeeze{}, {e.input(0), lists ? e.input(1) : Wire()}));
  });
}

void lowerUnsqueezeAttribute(OnnxNode& node) {
  node.become(Unsqueeze{}, {node.input(0), node.constant(node.require<Ints>("axes"))});
}

void lowerTrilu(OnnxNode& node) { node.become(Trilu{node.get<bool>("upper", true)}); }

constexpr auto kLayoutAdapters = std::to_array<Adapter>({
    {"Concat", 4, {1, Arity::kAny}, 1, lowerConcat},
    {"Expand", 8, 2, 1, lowerExpand},
    {"Pad", 2, 1, 1, lowerPadAttributes},
    {"Pad", 11, {2, 3}, 1, lowerPad},
    {"Pad", 18, {2, 4}, 1, lowerPad},
    {"Reshape", 5, 2, 1, lowerReshape},
    {"Shape", 1, 1, 1, lowerTo<ShapeOf>},
    {"Shape", 15, 1, 1, lowerShape},
    {"Size", 1, 1, 1, lowerTo<SizeOf>},
    {"Slice", 1, 1, 1, lowerSliceAttributes},
    {"Slice", 10, {3, 5}, 1, lowerTo<Slice>},
    {"Split", 2, 1, {1, Arity::kAny}, lowerSplitAttribute},
    {"Split", 13, {1, 2}, {1, Arity::kAny}, lowerSplit},
    {"Squeeze", 1, 1, 1, lowerSqueezeAttribute},
    {"Squeeze", 13, {1, 2}, 1, lowerSqueeze},
    {"Tile", 6, 2, 1, lowerTo<Tile>},
    {"Transpose", 1, 1, 1, lowerTranspose},
    {"Trilu", 14, {1, 2}, 1, lowerTrilu},
    {"Unsqueeze", 1, 1, 1, lowerUnsqueezeAttribute},
    {"Unsqueeze", 13, 2, 1, lowerTo<Unsqueeze>},
});

}  // namespace

Adapters layoutAdapters() { return kLayoutAdapters; }

}  // namespace stridewise::onnx
