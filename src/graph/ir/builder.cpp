#include "graph/ir/builder.h"

#include "graph/ir/contents.h"

namespace stridewise {

OperandList::OperandList(const Program& program, const ValueIds& ids) {
  operands_.reserve(ids.size());
  for (const ValueId id : ids) {
    if (id != kNoValue) {
      const Value& value = program.values[id];
      operands_.push_back({value.type, program.constantOf(id), value.contents.get()});
    }
    pointers_.push_back(id != kNoValue ? &operands_.back() : nullptr);
  }
}

ValueId Builder::addInput(std::string name, Type type) {
  type.checkLimits();
  return program_.addInput(std::move(name), std::move(type));
}

ValueId Builder::addOperand(std::string name, const Operand& operand) {
  if (operand.value != nullptr) return addConstant(std::move(name), *operand.value);
  const ValueId id = addInput(std::move(name), operand);
  if (operand.contents != nullptr)
    program_.values[id].contents = std::make_shared<Dims>(*operand.contents);
  return id;
}

ValueId Builder::addScalar(WeakScalar scalar) {
  const ValueId id = addConstant("scalar", PeerDType().resolve(scalar));
  program_.values[id].weak = scalar;
  return id;
}

void Builder::resolveScalars(const Op& op, ValueIds& inputs) {
  PeerDType peers;
  for (const ValueId id : inputs) {
    if (id != kNoValue && !program_.values[id].weak) peers.add(program_.values[id].type.dtype);
  }
  for (ValueId& id : inputs) {
    const std::optional<WeakScalar> weak = id != kNoValue ? program_.values[id].weak : std::nullopt;
    if (!weak) continue;
    id = addConstant("scalar", peers.resolve(*weak, op.numberUse(&id - inputs.begin())));
    program_.values[id].weak = weak;
  }
}

Builder::Checked Builder::check(Op op, std::string name, ValueIds inputs, Subgraphs* subgraphs) {
  if (name.empty()) name = text(op.name(), "_", program_.nodes.size());
  Checked node{std::move(op), std::move(name), std::move(inputs), {}, std::nullopt};
  for (const ValueId id : node.inputs) {
    if (id != kNoValue && program_.values[id].type.isContainer() &&
        !node.op.traits().takesContainers) {
      fail(ErrorCode::DType, "it takes tensors, not ", program_.values[id].type);
    }
  }
  if (!node.op.traits().takesContainers) resolveScalars(node.op, node.inputs);
  const OperandList operands(program_, node.inputs);
  node.types = node.op.infer(operands.with(subgraphs));
  for (const Type& type : node.types) type.checkLimits();
  if (node.types.size() == 1) node.contents = inferContents(node.op, operands, node.types[0]);
  return node;
}

ValueIds Builder::add(const Op& op, ValueIds inputs) {
  const std::string name = text(op.name(), "_", program_.nodes.size());
  std::optional<Checked> node;
  try {
    node = check(op, name, std::move(inputs));
  } catch (const Error& error) {
    failAtNode(op, name, error);
  }
  return commit(std::move(*node));
}

ValueIds Builder::commit(Checked node) {
  ValueIds outputs = program_.addNode(std::move(node.op), std::move(node.name),
                                      std::move(node.inputs), node.types.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    program_.values[outputs[i]].type = std::move(node.types[i]);
  }
  if (node.contents) {
    program_.values[outputs[0]].contents = std::make_shared<Dims>(std::move(*node.contents));
  }
  return outputs;
}

}  // namespace stridewise
