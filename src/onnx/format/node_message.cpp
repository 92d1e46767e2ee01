#include "onnx/format/node_message.h"

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "onnx/format/schema.h"
#include "onnx/format/wire.h"

namespace stridewise::onnx {

NodeMessage::NodeMessage(std::string_view message) {
  using namespace schema::node;
  while (const auto field = takeField(message)) {
    if (field->tag == kInput) inputs.push_back(field->bytes());
    if (field->tag == kOutput) outputs.push_back(field->bytes());
    if (field->tag == kName) name = field->bytes();
    if (field->tag == kOpType) opType = field->bytes();
    if (field->tag == kAttribute) attributes.emplace_back(field->bytes());
    if (field->tag == kDomain) domain = canonicalDomain(field->bytes());
    if (field->tag == kOverload) overload = field->bytes();
    if (std::max({inputs.size(), outputs.size(), attributes.size()}) > kMaxOutputs) {
      fail(ErrorCode::Memory, "a node has more than ", kMaxOutputs,
           " inputs, outputs or attributes");
    }
  }
  listedOutputCount = outputs.size();
  while (!inputs.empty() && inputs.back().empty()) inputs.pop_back();
  while (!outputs.empty() && outputs.back().empty()) outputs.pop_back();
  if (name.empty() && !outputs.empty()) name = outputs.back();
  // It is only a label, and every step and value that the node becomes gets a copy.
  name = name.substr(0, 256);
}

int64_t defaultOpsetOf(std::string_view message, uint32_t tag, int64_t otherwise) {
  int64_t version = otherwise;
  for (std::string_view opset : bytesOfFields(message, tag)) {
    if (!canonicalDomain(bytesOfField(opset, schema::opset::kDomain)).empty()) continue;
    version = 0;
    while (const auto field = takeField(opset)) {
      if (field->tag == schema::opset::kVersion) version = field->integer();
    }
  }
  return version;
}

}  // namespace stridewise::onnx
