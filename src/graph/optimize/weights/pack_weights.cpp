#include "graph/optimize/weights/pack_weights.h"

#include <array>
#include <map>

#include "graph/optimize/weights/pack_products.h"
#include "graph/optimize/weights/sink_gathers.h"
#include "graph/optimize/weights/stored_weights.h"
#include "ops/core/eager.h"
#include "ops/indexing/gather.h"
#include "ops/matmul/prepack.h"

namespace stridewise {
namespace {

/// Smaller weights may as well exist twice.
constexpr Index kLeastSingleElements = 16384;

/// Equal only for the same elements in the same order.
std::string keyOfView(const Tensor& view) {
  std::string key;
  appendKey(key, reinterpret_cast<uintptr_t>(view.bytes()));
  appendKey(key, view.dtype());
  appendKey(key, view.shape());
  appendKey(key, view.strides());
  return key;
}

/// The large table that a Gather reads whole rows of, as a matrix; else no tensor.
Tensor tableOfRows(const Rewriter& rewriter, const Node& node) {
  const auto* gather = node.op.as<Gather>();
  const Tensor* data = gather != nullptr ? rewriter.constantOf(node.inputs[0]) : nullptr;
  if (data == nullptr || gather->axis != 0 || data->size() < kLeastSingleElements) return {};
  return data->reshapedView({data->dim(0), data->size() / data->dim(0)}).value_or(Tensor());
}

/// Finds the weights that are read in several ways, so that packing would make a second copy.
class WeightCensus {
 public:
  void count(const Rewriter& rewriter, const Node& node) {
    const Tensor table = tableOfRows(rewriter, node);
    const Tensor filters = filtersOfProduct(rewriter, node);
    if (table) add(table, 'p');
    if (filters) add(filters, 'p');
    for (size_t i = table ? 1 : 0; i < node.inputs.size(); ++i) {
      const Tensor* constant = rewriter.constantOf(node.inputs[i]);
      if (constant != nullptr && !(filters && i == 1)) add(*constant, 'u');
    }
  }

  bool wouldExistTwice(const Tensor& weights) const {
    const auto found = bytesNeeded_.find(weights.storage().data());
    return found != bytesNeeded_.end() && found->second > weights.storage().bytes();
  }

 private:
  /// Each form of each view is counted once: packed, or unchanged.
  void add(const Tensor& view, char form) {
    if (view.size() < kLeastSingleElements ||
        std::exchange(seen_[keyOfView(view) + form], 1) != 0) {
      return;
    }
    bytesNeeded_[view.storage().data()] += static_cast<size_t>(view.size()) * view.itemSize();
  }

  std::map<std::string, size_t> seen_;
  std::map<const std::byte*, size_t> bytesNeeded_;
};

void applyEverywhere(Program& model, const Rewriter::Pass& pass) {
  forEachProgram(model, [&](Program& program) { Rewriter::apply(program, pass); });
}

/// Makes each Gather of weights that a product packs read them as packed.
void tieEmbeddings(Program& model) {
  std::vector<PackPanels> packers;
  std::map<std::string, size_t> places;
  applyEverywhere(model, [&](Rewriter& rewriter, const Node& node) {
    const auto* prepack = node.op.as<Prepack>();
    const auto* packer = prepack != nullptr ? prepack->packer.as<PackPanels>() : nullptr;
    const Tensor* weights = packer != nullptr ? rewriter.constantOf(node.inputs[0]) : nullptr;
    if (weights == nullptr || packer->groups != 1) return;
    places[keyOfView(*weights)] = packers.size();
    packers.push_back(*packer);
  });
  applyEverywhere(model, [&](Rewriter& rewriter, const Node& node) {
    const Tensor table = tableOfRows(rewriter, node);
    const auto found = table ? places.find(keyOfView(table)) : places.end();
    if (found == places.end()) return;
    const PackPanels& packer = packers[found->second];
    const GatherPacked gather{packer.layout, rewriter.constantOf(node.inputs[0])->shape()};
    rewriter.replace(node, gather,
                     {prepacked(rewriter, packer, rewriter.addConstant(table)), node.inputs[1]});
  });
}

struct PackingJob {
  Op packer;
  Tensor weights;
  std::vector<Value*> results;
};

/// Runs each `Prepack` of a constant, and returns whether there was any. The programs let go of the
/// weights first, so that the last job to hold them may overwrite them.
bool runPrepacks(Program& model) {
  std::vector<PackingJob> jobs;
  std::map<std::string, size_t> places;
  forEachProgram(model, [&](Program& program) {
    std::vector<uint32_t> uses = program.countUses();
    for (const Node& node : program.nodes) {
      const auto* prepack = node.op.as<Prepack>();
      if (prepack == nullptr || program.constantOf(node.inputs[0]) == nullptr) continue;
      Tensor& weights = program.values[node.inputs[0]].constant;
      std::string key = keyOfView(weights);
      prepack->packer.appendKeyTo(key);
      size_t& place = places[key];
      if (place == 0) {
        jobs.push_back({prepack->packer, weights, {}});
        place = jobs.size();
      }
      jobs[place - 1].results.push_back(&program.values[node.outputs[0]]);
      if (--uses[node.inputs[0]] == 0) weights = Tensor();
    }
  });
  for (PackingJob& job : jobs) {
    const Tensor weights = std::move(job.weights);
    const std::array inputs{&weights};
    const Types types = inferFor(job.packer, inputs);
    Outputs outputs(types, {.anyLayout = false, .expiringInputs = 1});
    job.packer.run(inputs, outputs);
    const Tensor packed = outputs.take().front();
    for (Value* result : job.results) {
      result->type = packed.type();
      result->constant = packed;
      result->producer = kNoNode;
    }
  }
  forEachProgram(model, [](Program& program) {
    std::erase_if(program.nodes,
                  [&](const Node& node) { return program.constantOf(node.outputs[0]) != nullptr; });
    removeDeadNodes(program);
  });
  return !jobs.empty();
}

}  // namespace

void packWeights(Program& model) {
  applyEverywhere(model, sinkGathers);
  WeightCensus census;
  applyEverywhere(model,
                  [&](Rewriter& rewriter, const Node& node) { census.count(rewriter, node); });
  applyEverywhere(model, [&](Rewriter& rewriter, const Node& node) {
    // Only float32 is multiplied as fast from where it lies.
    const Tensor filters = filtersOfProduct(rewriter, node);
    if (filters && filters.dtype() == DType::Float32 && census.wouldExistTwice(filters)) return;
    packProduct(rewriter, node);
  });
  tieEmbeddings(model);
  while (runPrepacks(model)) {
  }
}

}  // namespace stridewise
