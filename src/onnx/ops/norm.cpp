#include "onnx/import/adapter.h"
#include "ops/elementwise/cast.h"
#include "ops/norm/batch_norm.h"
#include "ops/norm/normalization.h"

namespace stridewise::onnx {
namespace {

void lowerBatchNorm(OnnxNode& node) {
  node.ignore("momentum");
  const bool trains = node.opset() >= 14 && node.get<bool>("training_mode", false);
  // Only training has outputs for the statistics.
  if (trains || node.outputCount() > 1) node.refuseTraining();
  node.become(BatchNorm{node.get<float>("epsilon", 1e-5F),
                        node.opset() >= 9 || node.get<bool>("spatial", true)});
}

void lowerSoftmax(OnnxNode& node) {
  const bool flattens = node.opset() < 13;
  node.become(Softmax{node.get<int64_t>("axis", flattens ? 1 : -1), node.opType() == "LogSoftmax",
                      flattens});
}

void lowerLayerNormalization(OnnxNode& node) {
  const LayerNormalization op{node.get<int64_t>("axis", -1), node.get<float>("epsilon", 1e-5F),
                              node.outputCount() > 1};
  const ValueIds results = node.emitAll(op, node.inputs(), node.outputCount());
  node.setOutput(0, results[0]);
  // It is only the dtype of the statistics: the sums are never less exact than it asks.
  node.ignore("stash_type");
  for (size_t i = 1; i < results.size(); ++i) {
    node.setOutput(i, node.emit(Cast{node.get<DType>("stash_type", DType::Float32)}, {results[i]}));
  }
}

void lowerInstanceNormalization(OnnxNode& node) {
  node.become(InstanceNormalization{node.get<float>("epsilon", 1e-5F)});
}

constexpr auto kNormAdapters = std::to_array<Adapter>({
    {"BatchNormalization", 7, 5, {1, 5}, lowerBatchNorm},
    {"BatchNormalization", 14, 5, {1, 3}, lowerBatchNorm},
    {"InstanceNormalization", 6, 3, 1, lowerInstanceNormalization},
    {"LayerNormalization", 17, {2, 3}, {1, 3}, lowerLayerNormalization},
    {"LogSoftmax", 1, 1, 1, lowerSoftmax},
    {"Softmax", 1, 1, 1, lowerSoftmax},
});

}  // namespace

Adapters normAdapters() { return kNormAdapters; }

}  // namespace stridewise::onnx
