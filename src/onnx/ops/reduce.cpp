#include "ops/reduce/reduce.h"

#include <array>

#include "onnx/import/adapter.h"
#include "ops/reduce/cumsum.h"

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

constexpr auto kReduceAdapters = std::to_array<Adapter>({
    {"ArgMax", 1, 1, 1, lowerArgReduce},
    {"ArgMin", 1, 1, 1, lowerArgReduce},
    {"CumSum", 11, 2, 1, lowerCumSum},
    {"GlobalAveragePool", 1, 1, 1, lowerGlobalPool},
    {"GlobalMaxPool", 1, 1, 1, lowerGlobalPool},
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
});

}  // namespace

Adapters reduceAdapters() { return kReduceAdapters; }

}  // namespace stridewise::onnx
