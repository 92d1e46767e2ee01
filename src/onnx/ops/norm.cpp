#include "onnx/import/adapter.h"
#include "onnx/import/primitives.h"
#include "ops/elementwise/cast.h"
#include "ops/norm/batch_norm.h"
#include "ops/norm/normalization.h"

namespace stridewise::onnx {
namespace {

using kernels::Reduction;

void lowerBatchNorm(OnnxNode& node) {
  node.ignore("momentum");
  const bool trains = node.opset() < 7
                          ? !node.get<bool>("is_test", false)
                          : node.opset() >= 14 && node.get<bool>("training_mode", false);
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

/// ONNX Runtime's SimplifiedLayerNormalization, in this domain too, may also give the inverse RMS.
void lowerRmsNormalization(OnnxNode& node) {
  // The statistics are never computed in less than float32.
  node.ignore("stash_type");
  const RmsNormalization norm{
      {node.get<int64_t>("axis", -1), node.get<float>("epsilon", 1e-5F), node.outputCount() > 1}};
  const ValueIds results = node.emitAll(norm, node.inputs(), norm.layer.givesStatistics ? 3 : 1);
  node.setOutput(0, node.emit(Cast{}, {results[0], node.input(1)}));
  if (norm.layer.givesStatistics) node.setOutput(1, results[2]);
}

void lowerInstanceNormalization(OnnxNode& node) {
  const LayerNormalization standardize{2, node.get<float>("epsilon", 1e-5F)};
  node.expand([=](Expander& e) {
    const Wire x = e.input(0);
    prim::requireChannels(x);
    const Wire perChannel = e.join({e.length(x, 1), e.ints(Ints(e.rank(x) - 2, 1))});
    e.output(
        e(standardize, {x, e.reshape(e.input(1), perChannel), e.reshape(e.input(2), perChannel)}));
  });
}

/// The scale and bias have an element for each channel, or in opset 18 for each group.
void lowerGroupNormalization(OnnxNode& node) {
  const LayerNormalization standardize{2, node.get<float>("epsilon", 1e-5F)};
  const auto groups = node.require<int64_t>("num_groups");
  if (groups < 1) fail(ErrorCode::Value, "num_groups must be at least 1, not ", groups);
  if (node.opset() >= 21) node.ignore("stash_type");
  node.expand([=](Expander& e) {
    const Wire x = e.input(0);
    Ints perGroup(prim::requireChannels(x), 1);
    perGroup[0] = groups;
    perGroup[1] = -1;
    const Wire count = e.ints({groups});
    const Wire grouped =
        prim::reshape(x, {e.length(x, 0), count, e.length(x, 1) / count, e.shape(x, 2)});
    const auto weights = [&](size_t i) { return e.reshape(e.input(i), e.ints(perGroup)); };
    e.output(e.reshape(e(standardize, {grouped}) * weights(1) + weights(2), e.shape(x)));
  });
}

void lowerLpNormalization(OnnxNode& node) {
  const int64_t axis = node.get<int64_t>("axis", -1);
  const int64_t p = node.get<int64_t>("p", 2);
  if (p != 1 && p != 2) fail(ErrorCode::Value, "p must be 1 or 2, not ", p);
  node.expand([=](Expander& e) {
    const Wire x = e.input(0);
    if (p == 2) {
      e.output(e(Normalize{axis}, {x}));
      return;
    }
    const Wire norm = prim::reduce(Reduction::L1, x, {axis});
    e.output(x / prim::where(prim::binary(BinaryKind::NotEqual, norm, 0), norm, 1));
  });
}

void lowerMeanVarianceNormalization(OnnxNode& node) {
  const Ints axes = node.get<Ints>("axes", {0, 2, 3});
  const float epsilon = node.opset() >= 29 ? node.get<float>("epsilon", 1e-9F) : 1e-9F;
  node.expand([=](Expander& e) {
    const auto centered = [&](Wire x) { return x - prim::reduce(Reduction::Mean, x, axes); };
    // The second pass takes off the rounding of the first mean.
    const Wire deviations = centered(centered(e.input(0)));
    e.output(deviations / (prim::reduce(Reduction::Std, deviations, axes) + epsilon));
  });
}

constexpr auto kNormAdapters = std::to_array<Adapter>({
    {"BatchNormalization", 6, 5, {1, 5}, lowerBatchNorm},
    {"BatchNormalization", 14, 5, {1, 3}, lowerBatchNorm},
    {"GroupNormalization", 18, 3, 1, lowerGroupNormalization},
    {"InstanceNormalization", 6, 3, 1, lowerInstanceNormalization},
    {"LayerNormalization", 17, {2, 3}, {1, 3}, lowerLayerNormalization},
    {"LogSoftmax", 1, 1, 1, lowerSoftmax},
    {"LpNormalization", 1, 1, 1, lowerLpNormalization},
    {"MeanVarianceNormalization", 9, 1, 1, lowerMeanVarianceNormalization},
    {"RMSNormalization", 23, 2, 1, lowerRmsNormalization},
    {"SimplifiedLayerNormalization", 1, 2, {1, 2}, lowerRmsNormalization},
    {"Softmax", 1, 1, 1, lowerSoftmax},
});

}  // namespace

Adapters normAdapters() { return kNormAdapters; }

}  // namespace stridewise::onnx
