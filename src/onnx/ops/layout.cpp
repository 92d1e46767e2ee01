// Constants, shapes, casts, views and control flow.
#include <array>

#include "graph/run/if.h"
#include "onnx/import/adapter.h"
#include "ops/elementwise/cast.h"
#include "ops/layout/range.h"
#include "ops/layout/reshape.h"
#include "ops/layout/shape_of.h"

namespace stridewise::onnx {
namespace {

void lowerConstant(OnnxNode& node) {
  if (node.has("sparse_value")) unsupported("type sparse tensor");
  if (node.has("value_string") || node.has("value_strings")) unsupported("dtype string");
  Tensors values;
  if (const auto tensor = node.find<Tensor>("value")) values.push_back(*tensor);
  if (const auto real = node.find<float>("value_float")) values.push_back(Tensor::scalar(*real));
  if (const auto whole = node.find<int64_t>("value_int")) values.push_back(Tensor::scalar(*whole));
  if (const auto ints = node.find<Ints>("value_ints")) values.push_back(Tensor::ofInts(*ints));
  if (const auto reals = node.find<std::vector<float>>("value_floats")) {
    values.push_back(Tensor::of({static_cast<Index>(reals->size())}, *reals));
  }
  if (values.size() != 1) fail(ErrorCode::Model, "it needs one value, but has ", values.size());
  node.setOutput(0, node.constant(values[0]));
}

void lowerConstantOfShape(OnnxNode& node) {
  const Tensor value = node.get<Tensor>("value", Tensor::scalar(0.0F));
  if (value.size() != 1) fail(ErrorCode::Model, "the value has ", value.size(), " elements, not 1");
  node.become(Expand{}, {node.constant(reshaped(value, {})), node.input(0)});
}

void lowerDropout(OnnxNode& node) {
  node.ignore(node.opset() < 12 ? "ratio" : "seed");
  if (node.hasInput(2)) {
    const Tensor* training = node.constantInput(2);
    if (training == nullptr || training->size() != 1 || training->element<double>(0) != 0) {
      node.refuseTraining();
    }
  }
  const ValueId x = node.input(0);
  node.setOutput(0, node.emit(Identity{}, {x}));
  if (!node.hasOutput(1)) return;
  ValueId kept = node.constant(Tensor::scalar(Bool8::True));
  if (node.opset() < 10) kept = node.emit(Cast{}, {kept, x});
  node.setOutput(1, node.emit(Expand{}, {kept, node.emit(ShapeOf{}, {x})}));
}

void lowerShape(OnnxNode& node) {
  ShapeOf shape;
  shape.start = node.get<int64_t>("start", shape.start);
  shape.end = node.get<int64_t>("end", shape.end);
  node.become(shape);
}

void lowerRange(OnnxNode& node) {
  // The least precision for counting in float16; we count in float64.
  if (node.opset() >= 27) node.ignore("stash_type");
  node.become(Range{});
}

/// These steer only casts to 8-bit floats, which we lack.
void ignoreFloat8Attributes(OnnxNode& node) {
  if (node.opset() >= 19) node.ignore("saturate");
  if (node.opset() >= 24) node.ignore("round_mode");
}

void lowerCast(OnnxNode& node) {
  ignoreFloat8Attributes(node);
  node.become(Cast{node.require<DType>("to")});
}

void lowerCastLike(OnnxNode& node) {
  ignoreFloat8Attributes(node);
  node.become(Cast{});
}

void lowerReshape(OnnxNode& node) {
  node.become(Reshape{.zeroCopiesSize = !node.get<bool>("allowzero", false)});
}

void lowerTranspose(OnnxNode& node) { node.become(Transpose{node.find<Ints>("perm")}); }

void lowerExpand(OnnxNode& node) { node.become(Expand{.bidirectional = true}); }

void lowerIf(OnnxNode& node) {
  ValueIds inputs = node.inputs();
  std::vector<Program> branches = node.branches({"then_branch", "else_branch"}, inputs);
  node.become(If(std::move(branches[0]), std::move(branches[1])), inputs);
}

constexpr auto kBasicAdapters = std::to_array<Adapter>({
    {"Cast", 6, 1, 1, lowerCast},
    {"CastLike", 15, 2, 1, lowerCastLike},
    {"Constant", 1, 0, 1, lowerConstant},
    {"ConstantOfShape", 9, 1, 1, lowerConstantOfShape},
    {"Dropout", 7, 1, {1, 2}, lowerDropout},
    {"Dropout", 12, {1, 3}, {1, 2}, lowerDropout},
    {"Expand", 8, 2, 1, lowerExpand},
    {"Identity", 1, 1, 1, lowerTo<Identity>},
    {"If", 1, 1, {1, Arity::kAny}, lowerIf},
    {"Range", 11, 3, 1, lowerRange},
    {"Reshape", 5, 2, 1, lowerReshape},
    {"Shape", 1, 1, 1, lowerTo<ShapeOf>},
    {"Shape", 15, 1, 1, lowerShape},
    {"Size", 1, 1, 1, lowerTo<SizeOf>},
    {"Transpose", 1, 1, 1, lowerTranspose},
});

}  // namespace

Adapters basicAdapters() { return kBasicAdapters; }

}  // namespace stridewise::onnx
