// A model is imported, optimised and run, and what was inferred of its outputs must be true.
#include <algorithm>

#include "graph/run/graph.h"
#include "harness.h"
#include "onnx/import/import.h"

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
    feeds.push_back({input.name, patterned(input.type.dtype, shape)});
  }
  return feeds;
}

/// A broadcast view needs no memory, so a small model can ask for minutes of honest work.
bool isQuick(const Program& program) {
  return std::ranges::all_of(program.values, [](const Value& value) {
    double elements = 1;
    for (const Dim& dim : value.type.dims) elements *= std::max<double>(dim.bounds().min, 1);
    return elements < 1e6 ||
           std::ranges::any_of(value.type.dims, [](const Dim& dim) { return dim.is(0); });
  });
}

void checkInference(const Type& inferred, const Tensor& actual) {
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
  const Program source = onnx::importModel(files);
  for (const bool optimize : {true, false}) {
    succeeds([&] {
      Graph graph(source, optimize);
      const Program& program = graph.program();
      if (!isQuick(program)) return;
      const std::vector<Tensor> outputs = graph.run(feedsFor(program));
      for (size_t i = 0; i < outputs.size(); ++i) {
        checkInference(program.values[program.outputs[i].value].type, outputs[i]);
      }
    });
  }
}

}  // namespace stridewise::fuzz
