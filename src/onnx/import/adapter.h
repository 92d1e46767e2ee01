#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "onnx/import/node.h"

namespace stridewise::onnx {

inline constexpr int kLatestOpset = 29;

/// How many inputs or outputs a node may list. The first `min` inputs may not be omitted.
struct Arity {
  static constexpr uint32_t kAny = UINT32_MAX;

  constexpr Arity(uint32_t count) : min(count), max(count) {}
  constexpr Arity(uint32_t least, uint32_t most) : min(least), max(most) {}

  uint32_t min;
  uint32_t max;
};

/// Lowers one ONNX operator onto ours, from the opset `since` until that of its next row. `lower`
/// sees no types: what depends on a rank or a dtype belongs in an expansion.
struct Adapter {
  std::string_view opType;
  int since;
  Arity inputs;
  Arity outputs;
  void (*lower)(OnnxNode&);
};

using Adapters = std::span<const Adapter>;

/// The `lower` of a node that has no attributes and is `T` with its defaults.
template <Operator T>
void lowerTo(OnnxNode& node) {
  node.become(T{});
}

/// For an operator whose only attribute is `axis`, with the same default as in ONNX.
template <Operator T>
void lowerWithAxis(OnnxNode& node) {
  T op;
  op.axis = node.get<int64_t>("axis", op.axis);
  node.become(op);
}

/// The `lower` of a node that has no attributes and is this expansion.
template <void (*kWrite)(Expander&)>
void expandTo(OnnxNode& node) {
  node.expand(kWrite);
}

inline constexpr std::string_view kMicrosoft = "com.microsoft";

struct AdapterTable {
  Adapters rows;
  /// Empty for ONNX's own. Any other has one version, so its rows are all `since` 1.
  std::string_view domain = {};
};

/// Every table, from onnx/ops/tables.cpp.
std::span<const AdapterTable> adapterTables();

bool hasAdapter(std::string_view domain, std::string_view opType);

/// Throws `Unsupported` if there is none. `opset` is that of the default domain.
const Adapter& findAdapter(std::string_view domain, std::string_view opType, int64_t opset);

/// With its domain in front, unless that is the default one.
std::string qualifiedName(std::string_view domain, std::string_view opType);

}  // namespace stridewise::onnx
