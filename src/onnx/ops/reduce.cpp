#include "ops/reduce/reduce.h"

#include <array>

#include "onnx/import/adapter.h"
#include "ops/norm/normalization.h"
#include "ops/reduce/cumsum.h"
#include "ops/sort/sort.h"

namespace stridewise::onnx {
namespace {

void lowerReduction(OnnxNode& node, Reduction reduction) {
  Reduce op{reduction, node.get<bool>("keepdims", true)};
  ValueIds inputs = node.inputs();
  if (node.opset() >= (reduction == Reduction::Sum ? 13 : 18)) {
    op.noopWithEmptyAxes = node.get<bool>("noop_with_empty_axes", false);
  } else if (const std::optional<Ints> axes = node.find<Ints>("axes")) {
    inputs.push_back(node.constant(axes));
  }
  node.become(op, inputs);
}

template <Reduction kReduction>
void lowerReduce(OnnxNode& node) {
  lowerReduction(node, kReduction);
}

void lowerArgReduce(OnnxNode& node) {
  const bool selectsLast = node.opset() >= 12 && node.get<bool>("select_last_index", false);
  node.become(ArgReduce{node.opType() == "ArgMax", node.get<int64_t>("axis", 0),
                        node.get<bool>("keepdims", true), selectsLast, DType::Int64});
}

void lowerGlobalPool(OnnxNode& node) {
  node.become(GlobalPool{node.opType() == "GlobalAveragePool"});
}

void lowerCumSum(OnnxNode& node) {
  node.become(CumSum{node.get<bool>("exclusive", false), node.get<bool>("reverse", false)});
}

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

void lowerSoftmax(OnnxNode& node) {
  const bool flattens = node.opset() < 13;
  node.become(Softmax{node.get<int64_t>("axis", flattens ? 1 : -1), node.opType() == "LogSoftmax",
                      flattens});
}

void lowerLayerNormalization(OnnxNode& node) {
  // It gives the dtype of the statistics, and the only other choice is bfloat16.
  if (node.get<DType>("stash_type", DType::Float32) != DType::Float32)
    node.refuseAttribute("stash_type");
  node.become(LayerNormalization{node.get<int64_t>("axis", -1), node.get<float>("epsilon", 1e-5F),
                                 node.outputCount() > 1});
}

void lowerInstanceNormalization(OnnxNode& node) {
  node.become(InstanceNormalization{node.get<float>("epsilon", 1e-5F)});
}

constexpr auto kReduceAdapters = std::to_array<Adapter>({
    {"ArgMax", 1, 1, 1, lowerArgReduce},
    {"ArgMin", 1, 1, 1, lowerArgReduce},
    {"CumSum", 11, 2, 1, lowerCumSum},
    {"GlobalAveragePool", 1, 1, 1, lowerGlobalPool},
    {"GlobalMaxPool", 1, 1, 1, lowerGlobalPool},
    {"InstanceNormalization", 6, 3, 1, lowerInstanceNormalization},
    {"LayerNormalization", 17, {2, 3}, {1, 3}, lowerLayerNormalization},
    {"LogSoftmax", 1, 1, 1, lowerSoftmax},
    {"ReduceL1", 1, 1, 1, lowerReduce<Reduction::L1>},
    {"ReduceL1", 18, {1, 2}, 1, lowerReduce<Reduction::L1>},
    {"ReduceL2", 1, 1, 1, lowerReduce<Reduction::L2>},
    {"ReduceL2", 18, {1, 2}, 1, lowerReduce<Reduction::L2>},
    {"ReduceLogSum", 1, 1, 1, lowerReduce<Reduction::LogSum>},
    {"ReduceLogSum", 18, {1, 2}, 1, lowerReduce<Reduction::LogSum>},
    {"ReduceLogSumExp", 1, 1, 1, lowerReduce<Reduction::LogSumExp>},
    {"ReduceLogSumExp", 18, {1, 2}, 1, lowerReduce<Reduction::LogSumExp>},
    {"ReduceMax", 1, 1, 1, lowerReduce<Reduction::Max>},
    {"ReduceMax", 18, {1, 2}, 1, lowerReduce<Reduction::Max>},
    {"ReduceMean", 1, 1, 1, lowerReduce<Reduction::Mean>},
    {"ReduceMean", 18, {1, 2}, 1, lowerReduce<Reduction::Mean>},
    {"ReduceMin", 1, 1, 1, lowerReduce<Reduction::Min>},
    {"ReduceMin", 18, {1, 2}, 1, lowerReduce<Reduction::Min>},
    {"ReduceProd", 1, 1, 1, lowerReduce<Reduction::Prod>},
    {"ReduceProd", 18, {1, 2}, 1, lowerReduce<Reduction::Prod>},
    {"ReduceSum", 1, 1, 1, lowerReduce<Reduction::Sum>},
    {"ReduceSum", 13, {1, 2}, 1, lowerReduce<Reduction::Sum>},
    {"ReduceSumSquare", 1, 1, 1, lowerReduce<Reduction::SumSquare>},
    {"ReduceSumSquare", 18, {1, 2}, 1, lowerReduce<Reduction::SumSquare>},
    {"Softmax", 1, 1, 1, lowerSoftmax},
    {"TopK", 1, 1, {1, 2}, lowerTopK},
    {"TopK", 10, 2, {1, 2}, lowerTopK},
});

}  // namespace

Adapters reduceAdapters() { return kReduceAdapters; }

}  // namespace stridewise::onnx
