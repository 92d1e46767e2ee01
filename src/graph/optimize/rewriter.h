#pragma once

#include <vector>

#include "graph/ir/program.h"

namespace stridewise {

/// What a pass matches patterns and edits a typed program through. A pass is offered each live node
/// in order; it looks back at the producers of its inputs, and replaces the last node of a pattern.
class Rewriter {
 public:
  using Pass = void (*)(Rewriter& rewriter, const Node& node);

  /// Offers each node to the pass, then drops what became dead.
  static void apply(Program& program, Pass pass);

  const Type& typeOf(ValueId id) const { return program_->values[id].type; }
  /// Null unless it is a constant. The pointer lasts until `addConstant` or `replace`.
  const Tensor* constantOf(ValueId id) const { return program_->constantOf(id); }
  /// The number in a constant with one element.
  std::optional<double> numberOf(ValueId id) const;
  /// Readers of the value, counting a program output as one.
  uint32_t uses(ValueId id) const { return uses_[id]; }

  /// The node that makes the value, if its operator is a `T`.
  template <Operator T>
  const Node* producer(ValueId id) const {
    if (id == kNoValue || program_->values[id].producer == kNoNode) return nullptr;
    const Node& node = program_->nodes[program_->values[id].producer];
    return node.op.as<T>() != nullptr ? &node : nullptr;
  }
  /// The same, if the value has one reader, so that fusing the producer repeats no work.
  template <Operator T>
  const Node* soleProducer(ValueId id) const {
    return id != kNoValue && uses(id) == 1 ? producer<T>(id) : nullptr;
  }

  ValueId addConstant(Tensor tensor);

  /// Gives `node` another operator and inputs, which must give the same outputs. Constants that
  /// nothing reads any more are freed at once, so rewritten weights do not pile up.
  void replace(const Node& node, Op op, ValueIds inputs);

 private:
  explicit Rewriter(Program& program) : program_(&program), uses_(program.countUses()) {}

  bool isDead(const Node& node) const;

  Program* program_;
  std::vector<uint32_t> uses_;
};

}  // namespace stridewise
