#include <array>

#include "onnx/import/adapter.h"
#include "ops/indexing/gather.h"
#include "ops/indexing/nonzero.h"
#include "ops/indexing/scatter.h"
#include "ops/indexing/scatter_mean.h"

namespace stridewise::onnx {
namespace {

void lowerCompress(OnnxNode& node) { node.become(Compress{node.find<int64_t>("axis")}); }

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

constexpr auto kIndexingAdapters = std::to_array<Adapter>({
    {"Compress", 9, 2, 1, lowerCompress},
    {"Gather", 1, 2, 1, lowerWithAxis<Gather>},
    {"GatherElements", 11, 2, 1, lowerWithAxis<GatherElements>},
    {"GatherND", 11, 2, 1, lowerTo<GatherND>},
    {"GatherND", 12, 2, 1, lowerGatherND},
    {"NonZero", 9, 1, 1, lowerTo<NonZero>},
    {"ScatterElements", 11, 3, 1, lowerWithAxis<ScatterElements>},
    {"ScatterElements", 16, 3, 1, lowerScatterElements},
    {"ScatterND", 11, 3, 1, lowerTo<ScatterND>},
    {"ScatterND", 16, 3, 1, lowerScatterND},
});

}  // namespace

Adapters indexingAdapters() { return kIndexingAdapters; }

}  // namespace stridewise::onnx
