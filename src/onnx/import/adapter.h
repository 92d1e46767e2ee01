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
/// sees no types: what depends on a rank or a dtype belongs in an operator's `infer`.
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

/// Every table.
std::span<const Adapters> adapterTables();

/// Throws `Unsupported` if there is none.
const Adapter& findAdapter(std::string_view opType, int64_t opset);

}  // namespace stridewise::onnx
