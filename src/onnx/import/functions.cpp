#include "onnx/import/functions.h"

#include "onnx/format/limits.h"
#include "onnx/format/schema.h"
#include "onnx/format/wire.h"
#include "onnx/import/adapter.h"
#include "onnx/import/node_order.h"

namespace stridewise::onnx {
namespace {

/// Attributes and lists of names are copied for each call, so this much of them counts as a node.
constexpr double kBytesPerNode = 1024;

std::string functionKey(std::string_view domain, std::string_view name, std::string_view overload) {
  return text(domain.size(), ' ', name.size(), ' ', domain, name, overload);
}

}  // namespace

void Functions::add(std::string_view message) {
  using namespace schema::function;
  functions_[functionKey(canonicalDomain(bytesOfField(message, kDomain)),
                         bytesOfField(message, kName), bytesOfField(message, kOverload))] = {
      message};
}

Function* Functions::find(const NodeMessage& node) {
  if (functions_.empty() || hasAdapter(node.domain, node.opType)) return nullptr;
  const auto found = functions_.find(functionKey(node.domain, node.opType, node.overload));
  return found != functions_.end() ? &found->second : nullptr;
}

void Functions::countNodes(std::string_view graph, size_t callDepth) {
  nodeCount_ += sizeOfNodes(bytesOfFields(graph, schema::graph::kNode), 0, callDepth);
  if (nodeCount_ > kMaxNodes) {
    fail(ErrorCode::Memory, "the model has more nodes than the limit of ", kMaxNodes,
         std::string_view(functions_.empty() ? "" : ", once its functions are inlined"));
  }
}

double Functions::sizeOfNodes(const std::vector<std::string_view>& nodes, size_t graphDepth,
                              size_t callDepth) {
  checkSubgraphDepth(graphDepth);
  checkCallDepth(callDepth);
  auto size = static_cast<double>(nodes.size());
  for (const std::string_view encoded : nodes) {
    const NodeMessage node(encoded);
    size_t copiedBytes = encoded.size();
    for (const Attribute& attribute : node.attributes) {
      if (attribute.isGraph() || attribute.isTensor()) copiedBytes -= attribute.encodedSize();
      if (!attribute.isGraph()) continue;
      size += sizeOfNodes(bytesOfFields(attribute.graphMessage(), schema::graph::kNode),
                          graphDepth + 1, callDepth);
    }
    if (callDepth > 0) size += static_cast<double>(copiedBytes) / kBytesPerNode;
    Function* const function = find(node);
    if (function == nullptr) continue;
    if (function->inlinedSize < 0)
      fail(ErrorCode::Model, "the function '", node.opType, "' is recursive: it calls itself");
    if (function->inlinedSize == 0) {
      function->inlinedSize = -1;
      const double body = sizeOfNodes(bytesOfFields(function->message, schema::function::kNode),
                                      graphDepth, callDepth + 1);
      function->inlinedSize = body + 1 / kBytesPerNode;
    }
    size += function->inlinedSize;
  }
  return size;
}

void checkCallDepth(size_t depth) {
  if (depth > kMaxCallDepth)
    fail(ErrorCode::Memory, "functions nest deeper than the limit of ", kMaxCallDepth);
}

}  // namespace stridewise::onnx
