#include "onnx/import/import.h"

#include "onnx/format/limits.h"
#include "onnx/format/outline.h"
#include "onnx/import/adapter.h"
#include "support/sample_model.h"
#include "support/testing.h"

namespace stridewise::testing {
namespace {

Tensor runSampleModel(std::string_view file, bool flag, bool optimize = true) {
  onnx::ModelBytes files(file);
  const std::vector<Feed> feeds{{"x", tensorOf(DType::Float32, {2, 2}, {1, 2, 3, 4})},
                                {"flag", tensorOf(DType::Bool, {}, {flag ? 1.0 : 0.0})}};
  return onnx::loadModel(files, optimize).run(feeds)[0];
}

TEST_CASE("a model loads and runs", "[onnx]") {
  for (const bool optimize : {false, true}) {
    for (const bool flag : {false, true}) {
      const Tensor sums = tensorOf(DType::Float32, {2, 1}, {flag ? 7.0 : 3.0, flag ? 3.0 : 7.0});
      CHECK(difference(runSampleModel(sampleModel(), flag, optimize),
                       sums.broadcastTo({2, kSampleModelWidth})) == "");
    }
  }
}

TEST_CASE("an outline leaves large weights in the file", "[onnx]") {
  const std::string file = sampleModel();
  onnx::ModelBytes files(file);
  CHECK(onnx::readOutline(files).size() < file.size() / 10);
}

TEST_CASE("a model with any byte changed runs or is refused, and leaks nothing", "[onnx]") {
  const std::string file = sampleModel();
  const size_t liveBefore = Storage::liveBytes();
  size_t refused = 0;
  for (size_t at = 0; at < file.size(); ++at) {
    const bool isInWeight = at > 250 && at + 200 < file.size();
    if (isInWeight) continue;
    for (const int change : {0x01, 0x08, 0x80}) {
      std::string corrupt = file;
      corrupt[at] = static_cast<char>(corrupt[at] ^ change);
      if (errorOf([&] { runSampleModel(corrupt, true); }) != "no error") ++refused;
    }
  }
  CHECK(refused > 500);
  CHECK(Storage::liveBytes() == liveBefore);
}

TEST_CASE("a file past the size limit is refused unread", "[onnx]") {
  struct Huge final : onnx::Files {
    uint64_t size(std::string_view /*location*/) override { return onnx::kMaxModelBytes + 1; }
    void read(std::string_view /*location*/, uint64_t /*offset*/,
              std::span<std::byte> /*out*/) override {
      FAIL("it was read");
    }
  } files;
  CHECK(errorOf([&] { onnx::importModel(files); }) ==
        "memory: the file has 2147483648 bytes; the limit is 2147483647");
}

TEST_CASE("each adapter is the one found for its own opset", "[onnx]") {
  for (const onnx::AdapterTable& table : onnx::adapterTables()) {
    for (const onnx::Adapter& adapter : table.rows) {
      INFO(adapter.opType << ' ' << adapter.since);
      CHECK(&onnx::findAdapter(table.domain, adapter.opType, adapter.since) == &adapter);
    }
  }
}

}  // namespace
}  // namespace stridewise::testing
