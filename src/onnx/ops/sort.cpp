#include "ops/sort/sort.h"

#include "onnx/import/adapter.h"
#include "ops/sort/unique.h"

namespace stridewise::onnx {
namespace {

void lowerTopK(OnnxNode& node) {
  TopK op{.axis = node.get<int64_t>("axis", -1), .positions = DType::Int64};
  ValueIds inputs = node.inputs();
  if (node.opset() < 10) inputs.push_back(node.constant(Ints{node.require<int64_t>("k")}));
  if (node.opset() >= 11) {
    op.largest = node.get<bool>("largest", true);
    // Without it the order is undefined, so a sorted one will do.
    node.ignore("sorted");
  }
  node.become(op, inputs);
}

void lowerUnique(OnnxNode& node) {
  node.become(Unique{node.find<int64_t>("axis"), node.get<bool>("sorted", true), DType::Int64});
}

constexpr auto kSortAdapters = std::to_array<Adapter>({
    {"TopK", 1, 1, {1, 2}, lowerTopK},
    {"TopK", 10, 2, {1, 2}, lowerTopK},
    {"Unique", 11, 1, {1, 4}, lowerUnique},
});

}  // namespace

Adapters sortAdapters() { return kSortAdapters; }

}  // namespace stridewise::onnx
