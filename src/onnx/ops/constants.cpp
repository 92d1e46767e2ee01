#include "onnx/import/adapter.h"
#include "ops/layout/range.h"
#include "ops/layout/reshape.h"

namespace stridewise::onnx {
namespace {

void lowerConstant(OnnxNode& node) {
  if (node.has("value_string") || node.has("value_strings")) unsupported("dtype string");
  Tensors values;
  const ValueId weights =
      node.has("sparse_value") ? node.sparseWeights("sparse_value") : node.weights("value");
  if (weights != kNoValue) values.emplace_back();
  if (const auto real = node.find<float>("value_float")) values.push_back(Tensor::scalar(*real));
  if (const auto whole = node.find<int64_t>("value_int")) values.push_back(Tensor::scalar(*whole));
  if (const auto ints = node.find<Ints>("value_ints")) values.push_back(Tensor::ofInts(*ints));
  if (const auto reals = node.find<std::vector<float>>("value_floats")) {
    values.push_back(Tensor::of({static_cast<Index>(reals->size())}, *reals));
  }
  if (values.size() != 1) fail(ErrorCode::Model, "it needs one value, but has ", values.size());
  node.setOutput(0, weights != kNoValue ? weights : node.constant(values[0]));
}

void lowerConstantOfShape(OnnxNode& node) {
  const Tensor value = node.get<Tensor>("value", Tensor::scalar(0.0F));
  if (value.size() != 1) fail(ErrorCode::Model, "the value has ", value.size(), " elements, not 1");
  node.become(Expand{}, {node.constant(reshaped(value, {})), node.input(0)});
}

void lowerRange(OnnxNode& node) {
  // The least precision for counting in float16; we count in float64.
  if (node.opset() >= 27) node.ignore("stash_type");
  node.become(Range{});
}

constexpr auto kConstantsAdapters = std::to_array<Adapter>({
    {"Constant", 1, 0, 1, lowerConstant},
    {"ConstantOfShape", 9, 1, 1, lowerConstantOfShape},
    {"Range", 11, 3, 1, lowerRange},
});

}  // namespace

Adapters constantsAdapters() { return kConstantsAdapters; }

}  // namespace stridewise::onnx
