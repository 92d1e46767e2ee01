#include <emscripten/bind.h>
#include <emscripten/em_js.h>

#include "handles.h"
#include "kernels/copy/copy.h"
#include "onnx/format/unsupported.h"
#include "onnx/import/adapter.h"
#include "onnx/import/import.h"
#include "tensor/npy.h"

// Files stay in JavaScript, and are read by range through js/formats/sources.ts. Each of these
// gives a negative number on failure, and JavaScript keeps the reason.
// clang-format off
EM_JS(double, stridewise_file_size, (const char* name, size_t nameLength), {
  return Module.files.size(name >>> 0, nameLength >>> 0);
})
EM_JS(double, stridewise_read_file,
      (const char* name, size_t nameLength, double offset, void* out, size_t count), {
  return Module.files.read(name >>> 0, nameLength >>> 0, offset, out >>> 0, count >>> 0);
})
// clang-format on

namespace stridewise::bindings {
namespace {

class JavaScriptFiles final : public onnx::Files {
 public:
  uint64_t size(std::string_view location) override {
    return succeeded(stridewise_file_size(location.data(), location.size()));
  }
  void read(std::string_view location, uint64_t offset, std::span<std::byte> out) override {
    succeeded(stridewise_read_file(location.data(), location.size(), static_cast<double>(offset),
                                   out.data(), out.size()));
  }

 private:
  static uint64_t succeeded(double result) {
    if (result < 0) fail(ErrorCode::Model, "a file cannot be read");
    return static_cast<uint64_t>(result);
  }
};

/// Replies with the list of what is unsupported, and then the graph, or else the error's message
/// and the declared inputs and outputs.
void loadOnnx(MessageReader& request, Reply& reply) {
  const bool optimize = request.next<bool>();
  JavaScriptFiles files;
  try {
    auto graph = std::make_shared<Graph>(onnx::loadModel(files, optimize));
    reply.number(0);
    handOver(std::move(graph), reply);
  } catch (const onnx::UnsupportedModel& error) {
    reply.number(error.features().size());
    for (const std::string& feature : error.features()) reply.string(feature);
    reply.string(error.what());
    reply.ports(error.description().inputs);
    reply.ports(error.description().outputs);
  }
}

/// Each operator's name and first opset.
void onnxOperators(MessageReader& /*request*/, Reply& reply) {
  std::vector<std::string> rows;
  std::vector<int> firstOpsets;
  for (const onnx::AdapterTable& table : onnx::adapterTables()) {
    for (const onnx::Adapter& row : table.rows) {
      std::string name = onnx::qualifiedName(table.domain, row.opType);
      if (!rows.empty() && rows.back() == name) continue;
      rows.push_back(std::move(name));
      firstOpsets.push_back(row.since);
    }
  }
  reply.number(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    reply.string(rows[i]);
    reply.number(firstOpsets[i]);
  }
}

void fromNpy(MessageReader& /*request*/, Reply& reply) {
  JavaScriptFiles files;
  const Tensor tensor = readNpy(files.size({}), [&](uint64_t offset, std::span<std::byte> out) {
    files.read({}, offset, out);
  });
  handOver(tensor.isContiguous() ? tensor : kernels::copyOf(tensor), reply);
}

void headerOfNpy(MessageReader& request, Reply& reply) {
  const Tensor& tensor = readTensor(request);
  const std::string header = npyHeader(tensor.dtype(), tensor.shape());
  reply.number(header.size());
  for (const char byte : header) reply.number(static_cast<uint8_t>(byte));
}

}  // namespace

EMSCRIPTEN_BINDINGS(formats) {
  expose<loadOnnx>("loadOnnx");
  expose<onnxOperators>("onnxOperators");
  expose<fromNpy>("fromNpy");
  expose<headerOfNpy>("npyHeader");
}

}  // namespace stridewise::bindings
