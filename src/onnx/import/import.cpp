#include "onnx/import/import.h"

#include "onnx/format/outline.h"
#include "onnx/format/schema.h"
#include "onnx/format/wire.h"
#include "onnx/import/adapter.h"
#include "onnx/import/graph_importer.h"

namespace stridewise::onnx {
namespace {

/// The version that an `OperatorSetIdProto` gives, if it is of the default domain.
std::optional<int64_t> defaultOpsetIn(std::string_view message) {
  int64_t version = 0;
  while (const auto field = takeField(message)) {
    if (field->tag == schema::opset::kDomain && !isDefaultDomain(field->bytes())) return {};
    if (field->tag == schema::opset::kVersion) version = field->integer();
  }
  return version;
}

}  // namespace

Program importModel(Files& files) {
  const std::string outline = readOutline(files);
  ModelState model(files);
  std::optional<std::string_view> graph;
  bool importsOpsets = false;
  for (std::string_view rest = outline; const auto field = takeField(rest);) {
    if (field->tag == schema::model::kGraph) graph = field->bytes();
    if (field->tag == schema::model::kOpsetImport) {
      importsOpsets = true;
      model.opset = defaultOpsetIn(field->bytes()).value_or(model.opset);
    }
  }
  if (!graph || !importsOpsets) {
    fail(ErrorCode::Model, "the file is truncated, or not an ONNX model: it has no ",
         graph ? "opset" : "graph");
  }
  if (model.opset > kLatestOpset) {
    model.lack(text("opset ", model.opset, " (the latest is ", kLatestOpset, ')'));
  }

  GraphImporter importer(model);
  importer.import(*graph);
  if (!model.lacking.empty()) throw Unsupported({model.lacking.begin(), model.lacking.end()});
  return std::move(importer.program());
}

Graph loadModel(Files& files, bool optimize) {
  Program program = importModel(files);
  try {
    return Graph(std::move(program), optimize);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::Memory) throw;
    fail(ErrorCode::Model, error.what());
  }
}

}  // namespace stridewise::onnx
