#include "onnx/import/import.h"

#include <algorithm>

#include "onnx/format/outline.h"
#include "onnx/format/schema.h"
#include "onnx/format/types.h"
#include "onnx/format/wire.h"
#include "onnx/import/adapter.h"
#include "onnx/import/graph_importer.h"

namespace stridewise::onnx {
namespace {

/// Before it, a file had to list every weight as an input, and none could be fed.
constexpr int64_t kFirstVersionWithDefaults = 4;

int64_t irVersionOf(std::string_view model) {
  int64_t version = 0;
  while (const auto field = takeField(model)) {
    if (field->tag == schema::model::kIrVersion) version = field->integer();
  }
  return version;
}

Port declaredPort(std::string_view message) {
  Port port{std::string(bytesOfField(message, schema::value_info::kName)), std::nullopt};
  try {
    port.type = readType(bytesOfField(message, schema::value_info::kType));
  } catch (const Error&) {
    // Whether that matters was decided with the graph.
    port.type = std::nullopt;
  }
  return port;
}

ModelDescription describeModel(std::string_view message, std::string_view graph,
                               const Model& model) {
  ModelDescription description;
  const Program& program = model.program;
  // The program's first inputs are those of the file that are not weights, in the same order.
  for (const std::string_view input : bytesOfFields(graph, schema::graph::kInput)) {
    Port port = declaredPort(input);
    const size_t place = description.inputs.size();
    if (place + model.defaults.size() < program.inputs.size() &&
        program.values[program.inputs[place]].name == port.name) {
      description.inputs.push_back(std::move(port));
    }
  }
  for (const std::string_view output : bytesOfFields(graph, schema::graph::kOutput)) {
    description.outputs.push_back(declaredPort(output));
  }
  for (const std::string_view entry : bytesOfFields(message, schema::model::kMetadata)) {
    description.metadata.emplace_back(bytesOfField(entry, schema::entry::kKey),
                                      bytesOfField(entry, schema::entry::kValue));
  }
  const std::string_view version = bytesOfField(message, schema::model::kProducerVersion);
  description.producer = text(bytesOfField(message, schema::model::kProducerName),
                              version.empty() ? "" : " ", version);
  return description;
}

}  // namespace

Model importModel(Files& files) {
  const std::string outline = readOutline(files);
  const std::vector<std::string_view> graphs = bytesOfFields(outline, schema::model::kGraph);
  if (graphs.empty() || bytesOfFields(outline, schema::model::kOpsetImport).empty()) {
    fail(ErrorCode::Model, "the file is truncated, or not an ONNX model: it has no ",
         graphs.empty() ? "graph" : "opset");
  }
  ModelState state(files);
  const int64_t opset = defaultOpsetOf(outline, schema::model::kOpsetImport, 0);
  if (opset > kLatestOpset)
    state.lack(text("opset ", opset, " (the latest is ", kLatestOpset, ')'));
  for (const std::string_view function : bytesOfFields(outline, schema::model::kFunction))
    state.functions.add(function);
  state.functions.countNodes(graphs.back(), 0);

  Model model;
  model.followsOnnx = true;
  model.defaults =
      GraphImporter(state, model.program, opset)
          .importMain(graphs.back(), irVersionOf(outline) >= kFirstVersionWithDefaults);
  model.description = describeModel(outline, graphs.back(), model);
  if (!state.lacking.empty()) {
    throw UnsupportedModel({state.lacking.begin(), state.lacking.end()},
                           std::move(model.description));
  }
  return model;
}

Graph loadModel(Files& files, bool optimize) {
  Model model = importModel(files);
  try {
    return Graph(std::move(model), optimize);
  } catch (const Error& error) {
    fail(error.code() == ErrorCode::Memory ? ErrorCode::Memory : ErrorCode::Model, error.what());
  }
}

}  // namespace stridewise::onnx
