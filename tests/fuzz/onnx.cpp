// A model is imported, optimised and run, and what was inferred of its outputs must be true.
#include <algorithm>

#include "graph/run/graph.h"
#include "harness.h"
#include "onnx/import/import.h"
#include "tensor/container.h"

namespace stridewise::fuzz {
namespace {

/// The seeds name a size after the number that suits it: "n3".
Index sizeFor(const Dim& dim) {
  if (dim.isKnown()) return static_cast<Index>(dim.value());
  const std::string name = text(dim);
  const bool isNumbered = name.size() == 2 && name[1] >= '0' && name[1] <= '9';
  return isNumbered ? name[1] - '0' : 2;
}

std::vector<Feed> feedsFor(const Program& program) {
  std::vector<Feed> feeds;
  for (const ValueId id : program.inputs) {
    const Value& input = program.values[id];
    Extents shape = input.type.ranked ? Extents{} : Extents{2, 3};
    for (const Dim& dim : input.type.dims) shape.push_back(sizeFor(dim));
    Tensor feed = patterned(input.type.dtype, shape);
    if (input.type.sequence != Sequence::No)
      feed = sequenceOf(feed.dtype(), std::array{feed, feed});
    feeds.push_back(
        {input.name, input.type.optional && feeds.size() % 2 == 1 ? absentValue() : feed});
  }
  return feeds;
}

/// A broadcast view needs no memory, so a small model can ask for minutes of honest work.
bool isQuick(const Program& program) {
  for (const Node& node : program.nodes) {
    if (!std::ranges::all_of(node.subgraphs, isQuick)) return false;
  }
  return std::ranges::all_of(program.values, [](const Value& value) {
    double elements = 1;
    for (const Dim& dim : value.type.dims) elements *= std::max<double>(dim.bounds().min, 1);
    return elements < 1e6 ||
           std::ranges::any_of(value.type.dims, [](const Dim& dim) { return dim.is(0); });
  });
}

void checkInference(const Type& inferred, const Tensor& actual) {
  if (isAbsent(actual))
    return require(inferred.optional, text("inferred ", inferred, ", but got none"));
  require(isSequence(actual) == (inferred.sequence != Sequence::No),
          text("inferred ", inferred, ", but got another kind"));
  if (isSequence(actual)) {
    for (const Tensor& element : elementsOfSequence(actual)) {
      require(inferred.sequence == Sequence::Yes, "inferred an empty sequence");
      checkInference({inferred.dtype, inferred.dims, inferred.ranked}, element);
    }
    return;
  }
  bool holds =
      inferred.dtype == actual.dtype() && (!inferred.ranked || inferred.rank() == actual.rank());
  for (size_t axis = 0; holds && axis < inferred.rank(); ++axis) {
    holds = inferred.dims[axis].bounds().contains(actual.dim(axis));
  }
  require(holds, text("inferred ", inferred, ", but got ", actual.type()));
}

}  // namespace

void exerciseOnnx(std::string_view input) {
  onnx::ModelBytes files(input);
  const Model source = onnx::importModel(files);
  for (const bool optimize : {true, false}) {
    succeeds([&] {
      Graph graph(source, optimize);
      const Program& program = graph.program();
      if (!isQuick(program)) return;
      const std::vector<Feed> feeds = feedsFor(program);
      // The program is that of the usual run, in which no axis is empty.
      const bool isUsual =
          std::ranges::none_of(feeds, [](const Feed& feed) { return feed.tensor.size() == 0; });
      const std::vector<Tensor> outputs = graph.run(feeds);
      for (size_t i = 0; i < outputs.size(); ++i) {
        checkInference(graph.outputTypes()[i], outputs[i]);
        if (isUsual) checkInference(program.values[program.outputs[i].value].type, outputs[i]);
      }
    });
  }
}

}  // namespace stridewise::fuzz
