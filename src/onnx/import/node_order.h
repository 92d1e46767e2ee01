#pragma once

#include <string_view>
#include <vector>

#include "onnx/format/node_message.h"

namespace stridewise::onnx {

/// The nodes that the outputs of a graph or a function need, each after those that it reads. They
/// keep the file's order where that can run. Throws a `Model` error for a cycle, or a name that two
/// nodes define.
std::vector<NodeMessage> orderNodes(const std::vector<std::string_view>& encoded,
                                    const std::vector<std::string_view>& outputs, size_t depth);

/// The names of a `GraphProto`'s outputs.
std::vector<std::string_view> outputNamesOf(std::string_view graph);

/// Throws a `Memory` error past the limit.
void checkSubgraphDepth(size_t depth);

}  // namespace stridewise::onnx
