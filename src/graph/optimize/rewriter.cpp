#include "graph/optimize/rewriter.h"

#include "graph/ir/rebuild.h"

namespace stridewise {

void Rewriter::apply(Program& program, Pass pass) {
  Rewriter rewriter(program);
  for (const Node& node : program.nodes) {
    if (!rewriter.isDead(node)) pass(rewriter, node);
  }
  removeDeadNodes(program);
}

std::optional<double> Rewriter::numberOf(ValueId id) const {
  const Tensor* constant = constantOf(id);
  if (constant == nullptr || constant->size() != 1) return std::nullopt;
  return constant->element<double>(0);
}

ValueId Rewriter::addConstant(Tensor tensor) {
  uses_.push_back(0);
  return program_->addConstant("constant", std::move(tensor));
}

bool Rewriter::isDead(const Node& node) const {
  return std::ranges::all_of(node.outputs, [&](ValueId id) { return uses_[id] == 0; });
}

void Rewriter::replace(const Node& node, Op op, ValueIds inputs) {
  for (const ValueId id : inputs) {
    if (id != kNoValue) ++uses_[id];
  }
  Node& target = program_->nodes[static_cast<size_t>(&node - program_->nodes.data())];
  target.op = std::move(op);
  ValueIds unread = std::exchange(target.inputs, std::move(inputs));
  while (!unread.empty()) {
    const ValueId id = unread.back();
    unread.pop_back();
    if (id == kNoValue || --uses_[id] > 0) continue;
    Value& value = program_->values[id];
    value.constant = Tensor();
    if (value.producer != kNoNode && isDead(program_->nodes[value.producer])) {
      const ValueIds& more = program_->nodes[value.producer].inputs;
      unread.append(more.begin(), more.end());
    }
  }
}

}  // namespace stridewise
