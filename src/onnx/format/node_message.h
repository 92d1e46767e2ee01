#pragma once

#include <string_view>
#include <vector>

#include "onnx/format/attribute.h"

namespace stridewise::onnx {

/// A `NodeProto`, as views of the outline.
struct NodeMessage {
  explicit NodeMessage(std::string_view message);

  std::string_view opType;
  /// Empty for ONNX's own, however the file spells that.
  std::string_view domain;
  std::string_view overload;
  std::string_view name;
  /// An omitted one is empty, and none at the end is.
  std::vector<std::string_view> inputs;
  std::vector<std::string_view> outputs;
  /// With the omitted ones at the end.
  size_t listedOutputCount = 0;
  std::vector<Attribute> attributes;
};

inline std::string_view canonicalDomain(std::string_view domain) {
  return domain == "ai.onnx" ? "" : domain;
}

/// The version of the default domain among the `OperatorSetIdProto`s in the fields `tag`.
int64_t defaultOpsetOf(std::string_view message, uint32_t tag, int64_t otherwise);

}  // namespace stridewise::onnx
