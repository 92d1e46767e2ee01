#include "onnx/import/adapter.h"
#include "onnx/import/primitives.h"
#include "ops/indexing/gather.h"
#include "ops/norm/normalization.h"

namespace stridewise::onnx {
namespace {

void lowerSkipNormalization(OnnxNode& node) {
  const bool centers = node.opType() == "SkipLayerNormalization";
  const LayerNormalization layer{-1, node.get<float>("epsilon", 1e-12F),
                                 node.hasOutput(1) || node.hasOutput(2)};
  node.expand(
      [=](Expander& e) {
        Wire sum = e.input(0) + e.input(1);
        if (const Wire bias = e.input(centers ? 4 : 3)) sum = sum + bias;
        const Wires results = centers ? e.all(layer, {sum, e.input(2), e.input(3)})
                                      : e.all(RmsNormalization{layer}, {sum, e.input(2)});
        for (size_t i = 0; i < results.size(); ++i) e.output(i, results[i]);
        e.output(3, sum);
      },
      {{}, DType::Float32, DType::Float32});
}

void lowerEmbedLayerNormalization(OnnxNode& node) {
  enum Input : uint8_t {
    kWords,
    kSegments,
    kWordTable,
    kPositionTable,
    kSegmentTable,
    kScale,
    kBias,
    kMask,
    kPositions,
  };
  node.ignore("mask_index_type");
  const LayerNormalization layer{-1, node.get<float>("epsilon", 1e-12F)};
  node.expand(
      [=](Expander& e) {
        const Wire words = e.input(kWords);
        const auto rows = [&](Input table, Wire ids) { return e(Gather{}, {e.input(table), ids}); };
        Wire positions = e.input(kPositions);
        if (!positions) positions = prim::range(e.length(words, 1));
        Wire sum = rows(kWordTable, words) + rows(kPositionTable, positions);
        if (e.input(kSegments)) sum = sum + rows(kSegmentTable, e.input(kSegments));
        e.output(0, e(layer, {sum, e.input(kScale), e.input(kBias)}));
        // How many words each mask keeps, or 0 without one.
        const Wire kept =
            prim::binary(BinaryKind::Equal, e.input(kMask) ? e.input(kMask) : words * 0, 1);
        e.output(1, prim::reduce(kernels::Reduction::Sum, e.cast(kept, DType::Int32), {1}, false));
        e.output(2, sum);
      },
      {Expansion::Result::like(kWordTable), DType::Int32, Expansion::Result::like(kWordTable)});
}

constexpr auto kMicrosoftNormAdapters = std::to_array<Adapter>({
    {"EmbedLayerNormalization", 1, {1, 9}, {1, 3}, lowerEmbedLayerNormalization},
    {"SkipLayerNormalization", 1, {3, 5}, {1, 4}, lowerSkipNormalization},
    {"SkipSimplifiedLayerNormalization", 1, {3, 4}, {1, 4}, lowerSkipNormalization},
});

}  // namespace

Adapters microsoftNormAdapters() { return kMicrosoftNormAdapters; }

}  // namespace stridewise::onnx
