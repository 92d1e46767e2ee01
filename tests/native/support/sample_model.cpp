#include "support/sample_model.h"

#include <protozero/pbf_writer.hpp>
#include <vector>

namespace stridewise::testing {
namespace {

// Encoded fields, which `+` joins into a message. The tags are those of onnx.proto.
std::string protoField(uint32_t tag, const std::string& bytes) {
  std::string field;
  protozero::pbf_writer(field).add_bytes(tag, bytes);
  return field;
}

std::string protoField(uint32_t tag, int64_t number) {
  std::string field;
  protozero::pbf_writer(field).add_int64(tag, number);
  return field;
}

std::string protoNode(const std::string& opType, const std::vector<std::string>& inputs,
                      const std::string& output, const std::string& attributes = {}) {
  std::string node;
  for (const std::string& input : inputs) node += protoField(1, input);
  return protoField(1, node + protoField(2, output) + protoField(4, opType) + attributes);
}

std::string protoInput(const std::string& name, int64_t dtype, const std::string& dims) {
  const std::string type = protoField(1, protoField(1, dtype) + protoField(2, dims));
  return protoField(11, protoField(1, name) + protoField(2, type));
}

std::string protoOutput(const std::string& name) { return protoField(12, protoField(1, name)); }

std::string protoInt64Weight(const std::string& name, int64_t value) {
  return protoField(
      5, protoField(1, 1) + protoField(2, 7) + protoField(7, value) + protoField(8, name));
}

std::string protoBranch(const std::string& name, const std::string& graph) {
  return protoField(5, protoField(1, name) + protoField(6, graph));
}

}  // namespace

std::string sampleModel() {
  const std::vector<float> ones(2 * kSampleModelWidth, 1);
  const std::string raw(reinterpret_cast<const char*>(ones.data()), ones.size() * sizeof(float));
  const std::string weights =
      protoField(5, protoField(1, 2) + protoField(1, kSampleModelWidth) + protoField(2, 1) +
                        protoField(8, "w") + protoField(9, raw)) +
      protoInt64Weight("last", -1) + protoInt64Weight("before", INT64_MIN);
  const std::string inputs =
      protoInput("x", 1, protoField(1, protoField(2, "n")) + protoField(1, protoField(1, 2))) +
      protoInput("flag", 9, "");
  const std::string reverse = protoNode("Slice", {"p", "last", "before", "", "last"}, "r");
  const std::string branches = protoBranch("then_branch", reverse + protoOutput("r")) +
                               protoBranch("else_branch", protoOutput("p"));
  const std::string nodes =
      protoNode("MatMul", {"x", "w"}, "p") + protoNode("If", {"flag"}, "y", branches);
  return protoField(1, 10) + protoField(7, nodes + weights + inputs + protoOutput("y")) +
         protoField(8, protoField(2, 21));
}

}  // namespace stridewise::testing
