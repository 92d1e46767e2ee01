#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "onnx/format/node_message.h"

namespace stridewise::onnx {

/// A `FunctionProto`, as views of the outline.
struct Function {
  std::string_view message;
  /// The nodes that a call of it becomes. It is negative while they are being counted.
  double inlinedSize = 0;
};

/// The functions that a model defines.
class Functions {
 public:
  void add(std::string_view message);

  /// What the node calls; null for an operator that we have, or one that nothing defines.
  Function* find(const NodeMessage& node);

  /// Adds a graph to the model's count of nodes: its own, or one that a call passes, at each use.
  /// Throws if, with every call inlined, the model would be recursive or past the limits. It takes
  /// time in proportion to the file.
  void countNodes(std::string_view graph, size_t callDepth);

 private:
  double sizeOfNodes(const std::vector<std::string_view>& nodes, size_t graphDepth,
                     size_t callDepth);

  std::map<std::string, Function> functions_;
  double nodeCount_ = 0;
};

void checkCallDepth(size_t depth);

}  // namespace stridewise::onnx
