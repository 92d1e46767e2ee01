#include "graph/optimize/rewriter.h"

#include <algorithm>

#include "graph/ir/builder.h"

namespace stridewise {

Rewriter::Rewriter(Program& program)
    : program_(&program),
      uses_(program.countUses()),
      nodes_(std::move_iterator(program.nodes.begin()), std::move_iterator(program.nodes.end())) {}

void Rewriter::apply(Program& program, const Pass& pass) {
  Rewriter rewriter(program);
  for (NodeId& id = rewriter.offered_; id < program.nodes.size(); ++id) {
    Node& node = rewriter.nodes_[id];
    if (rewriter.isDead(node)) continue;
    for (ValueId& input : node.inputs) rewriter.follow(input);
    pass(rewriter, node);
    rewriter.order_.push_back(id);
  }
  for (Program::Output& output : program.outputs) rewriter.follow(output.value);
  program.nodes.clear();
  for (const NodeId id : rewriter.order_) program.nodes.push_back(std::move(rewriter.nodes_[id]));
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

void Rewriter::replace(const Node& node, Op op, ValueIds inputs) {
  read(inputs);
  Node& target = nodes_[program_->values[node.outputs[0]].producer];
  target.op = std::move(op);
  unread(std::exchange(target.inputs, std::move(inputs)));
}

ValueIds Rewriter::insert(Op op, ValueIds inputs) {
  const Node& offered = nodes_[offered_];
  ValueIds outputs;
  for (const Type& type : op.infer(OperandList(*program_, inputs))) {
    outputs.push_back(static_cast<ValueId>(program_->values.size()));
    Value& value = program_->values.emplace_back();
    value.name = offered.name;
    value.type = type;
    value.producer = static_cast<NodeId>(nodes_.size());
    uses_.push_back(0);
  }
  read(inputs);
  order_.push_back(static_cast<NodeId>(nodes_.size()));
  nodes_.push_back({std::move(op), offered.name, std::move(inputs), outputs, offered.origin, {}});
  return outputs;
}

void Rewriter::redirect(ValueId from, ValueId to) {
  redirections_[from] = to;
  program_->values[to].name = program_->values[from].name;
  // Its readers to come are not counted yet, so it must neither look dead nor be fused away.
  uses_[to] += 2;
}

void Rewriter::follow(ValueId& id) {
  if (redirections_.empty()) return;
  const auto found = redirections_.find(id);
  if (found == redirections_.end()) return;
  read({found->second});
  unread({std::exchange(id, found->second)});
}

bool Rewriter::isDead(const Node& node) const {
  return std::ranges::all_of(node.outputs, [&](ValueId id) { return uses_[id] == 0; });
}

void Rewriter::read(const ValueIds& ids) {
  for (const ValueId id : ids) {
    if (id != kNoValue) ++uses_[id];
  }
}

void Rewriter::unread(ValueIds ids) {
  while (!ids.empty()) {
    const ValueId id = ids.back();
    ids.pop_back();
    if (id == kNoValue || --uses_[id] > 0) continue;
    Value& value = program_->values[id];
    value.constant = Tensor();
    if (value.producer != kNoNode && isDead(nodes_[value.producer])) {
      const ValueIds& more = nodes_[value.producer].inputs;
      ids.append(more.begin(), more.end());
    }
  }
}

}  // namespace stridewise
