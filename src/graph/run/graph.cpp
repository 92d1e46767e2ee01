#include "graph/run/graph.h"

#include "graph/ir/rebuild.h"
#include "graph/optimize/optimize.h"
#include "kernels/copy/copy.h"

namespace stridewise {

Graph::Graph(Program source, bool optimize)
    : Graph(Prepared{optimize ? prepareForAnyInputs(std::move(source)) : std::move(source)},
            optimize) {}

Graph::Graph(Prepared source, bool optimize)
    : source_(std::move(source.program)),
      optimize_(optimize),
      executor_(optimize ? optimizeForItsInputs(source_) : rebuild(source_, Simplify::Nothing),
                optimize) {}

std::vector<Tensor> Graph::run(std::span<const Feed> feeds) {
  std::vector<Tensor> outputs = executor_.run(checkFeeds(program(), feeds));
  for (Tensor& output : outputs) {
    const bool ownsItsStorage =
        output.storage().isUnique() && output.isContiguous() &&
        output.storage().bytes() == static_cast<size_t>(output.size()) * output.itemSize();
    if (!ownsItsStorage) output = kernels::copyOf(output);
  }
  return outputs;
}

std::vector<double> Graph::profile(std::span<const Feed> feeds) const {
  return executor_.profile(checkFeeds(program(), feeds));
}

Graph Graph::withInputs(std::span<const Retyped> inputs) const {
  Program source = source_;
  const InputPlaces places(source_);
  for (const Retyped& input : inputs) {
    source.values[source.inputs[places.require(input.name)]].type = input.type;
  }
  return {Prepared{std::move(source)}, optimize_};
}

}  // namespace stridewise
