#include <array>

#include "onnx/import/adapter.h"
#include "onnx/import/primitives.h"
#include "ops/indexing/gather.h"
#include "ops/indexing/nonzero.h"
#include "ops/indexing/one_hot.h"
#include "ops/indexing/scatter.h"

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

/// With an axis the indices are those of ScatterElements, and without one those of ScatterND.
Op scatterOf(std::optional<int64_t> axis, kernels::ScatterMode mode) {
  return axis ? Op(ScatterElements{*axis, mode}) : Op(ScatterND{mode});
}

/// The mean of each element of the data and the updates that address it. Integers round down.
Wire scatteredMean(Expander& e, std::optional<int64_t> axis) {
  const DType given = e.dtype(e.input(0));
  if (given == DType::Bool) fail(ErrorCode::DType, "bools have no mean");
  requireDType(e.type(e.input(2)), given, "the updates");
  const DType wide = isFloat(given)           ? DType::Float64
                     : given == DType::UInt64 ? given
                                              : DType::Int64;
  const Wire data = e.cast(e.input(0), wide);
  const Wire updates = e.cast(e.input(2), wide);
  const auto added = [&](Wire start, Wire terms) {
    return e(scatterOf(axis, kernels::ScatterMode::Add), {start, e.input(1), terms});
  };
  const Wire counts =
      added(prim::filled(e.shape(data), 1, data), prim::filled(e.shape(updates), 1, data));
  if (isFloat(given)) return added(data, updates) / counts;

  // The sum may overflow, so quotients and remainders are summed apart.
  const Wire updateCounts =
      e(axis ? Op(GatherElements{*axis}) : Op(GatherND{}), {counts, e.input(1)});
  const auto sumOf = [&](BinaryKind kind) {
    return added(prim::binary(kind, data, counts), prim::binary(kind, updates, updateCounts));
  };
  const Wire rest = sumOf(BinaryKind::FMod);
  return sumOf(BinaryKind::TruncDiv) +
         (rest - prim::binary(BinaryKind::Mod, rest, counts)) / counts;
}

void becomeScatter(OnnxNode& node, std::optional<int64_t> axis) {
  if (scattersMean(node)) {
    node.expand([=](Expander& e) { e.output(e.castLike(scatteredMean(e, axis), e.input(0))); });
  } else {
    node.become(scatterOf(axis, scatterModeOf(node)));
  }
}

void lowerScatterElements(OnnxNode& node) { becomeScatter(node, node.get<int64_t>("axis", 0)); }

void lowerScatterND(OnnxNode& node) { becomeScatter(node, std::nullopt); }

/// ONNX Runtime takes a scalar for a vector of one.
void lowerNonZero(OnnxNode& node) {
  node.expand(
      [](Expander& e) {
        const Wire x = e.input(0);
        e.output(e(NonZero{}, {e.rank(x) == 0 ? prim::unsqueeze(x, {0}) : x}));
      },
      {DType::Int64});
}

constexpr auto kIndexingAdapters = std::to_array<Adapter>({
    {"Compress", 9, 2, 1, lowerCompress},
    {"Gather", 1, 2, 1, lowerWithAxis<Gather>},
    {"GatherElements", 11, 2, 1, lowerWithAxis<GatherElements>},
    {"GatherND", 11, 2, 1, lowerTo<GatherND>},
    {"GatherND", 12, 2, 1, lowerGatherND},
    {"NonZero", 9, 1, 1, lowerNonZero},
    {"OneHot", 9, 3, 1, lowerWithAxis<OneHot>},
    {"Scatter", 9, 3, 1, lowerWithAxis<ScatterElements>},
    {"ScatterElements", 11, 3, 1, lowerWithAxis<ScatterElements>},
    {"ScatterElements", 16, 3, 1, lowerScatterElements},
    {"ScatterND", 11, 3, 1, lowerTo<ScatterND>},
    {"ScatterND", 16, 3, 1, lowerScatterND},
});

}  // namespace

Adapters indexingAdapters() { return kIndexingAdapters; }

}  // namespace stridewise::onnx
