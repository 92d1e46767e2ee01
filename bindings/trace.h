#pragma once

#include <optional>
#include <span>
#include <unordered_map>

#include "graph/ir/builder.h"
#include "graph/run/model.h"
#include "handles.h"

namespace stridewise::bindings {

/// An input of a call: an object, a weak scalar, or neither if it was omitted.
struct Argument {
  const Object* object = nullptr;
  std::optional<WeakScalar> scalar;

  const Symbol* symbol() const { return std::get_if<Symbol>(object); }
};

/// A graph while its function runs.
class Trace {
 public:
  /// Throws once the function has returned.
  static std::shared_ptr<Trace> of(const Symbol& symbol);

  Builder& builder() { return builder_; }

  /// Adds the nodes of another graph: see `inlineGraph`.
  ValueIds call(const Graph& graph, const ValueIds& feeds);
  /// What was traced. Nothing can be added after this.
  Model finish();

  /// An ordinary tensor becomes a constant that holds its elements as they are now.
  ValueId valueOf(const Argument& argument);

 private:
  ValueId capture(const Tensor& tensor);

  Builder builder_;
  bool callsModel_ = false;
  /// The last snapshot taken at each address, so that weights read twice are kept once.
  std::unordered_map<const std::byte*, ValueId> snapshots_;
};

/// Adds the call to the graph of `symbol`, and replies with its outputs.
void traceCall(const Symbol& symbol, const Op& op, std::span<const Argument> arguments,
               Reply& reply);

}  // namespace stridewise::bindings
