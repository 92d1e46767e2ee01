#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "graph/ir/program.h"

namespace stridewise {

/// What a pass matches patterns and edits a typed program through. A pass is offered each live node
/// in order; it looks back at the producers of its inputs, and replaces the last node of a pattern.
class Rewriter {
 public:
  using Pass = std::function<void(Rewriter& rewriter, const Node& node)>;

  /// Offers each node to the pass, then drops what became dead.
  static void apply(Program& program, const Pass& pass);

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
    const Node& node = nodes_[program_->values[id].producer];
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

  /// Adds a node before the one that the pass was offered, and gives its outputs, inferred. Like
  /// `addConstant`, it ends the life of references to types and constants.
  ValueIds insert(Op op, ValueIds inputs);

  /// Makes the offered node's successors, and the program's outputs, read `to` in place of `from`.
  /// With `insert`, that replaces several results at once.
  void redirect(ValueId from, ValueId to);

 private:
  explicit Rewriter(Program& program);

  bool isDead(const Node& node) const;
  void read(const ValueIds& ids);
  void unread(ValueIds ids);
  /// Follows a redirection of the value, if there is one.
  void follow(ValueId& id);

  Program* program_;
  std::vector<uint32_t> uses_;
  /// The program's nodes and then the inserted ones. None ever moves.
  std::deque<Node> nodes_;
  /// Those visited or inserted so far, in the order that they will run.
  std::vector<NodeId> order_;
  NodeId offered_ = 0;
  std::unordered_map<ValueId, ValueId> redirections_;
};

}  // namespace stridewise
