#include "graph/ir/rebuild.h"

#include <unordered_map>

#include "graph/ir/builder.h"
#include "graph/ir/contents.h"
#include "graph/ir/folder.h"
#include "graph/run/if.h"
#include "ops/elementwise/cast.h"

namespace stridewise {
namespace {

/// Constants are compared by value up to this size, and by identity above it.
constexpr size_t kMostComparedBytes = 512;

class Rebuilder {
 public:
  Rebuilder(const Program& source, Simplify level) : level_(level) {
    // Only the first stage sees the weights as given; later allowances would compound.
    if (level == Simplify::ForAnyInputs) folder_.allowWidening(source);
  }

  Builder& builder() { return builder_; }

  /// Adds the nodes of `source`, reading `inputs`, and gives its outputs. Those of a branch all
  /// have the `origin` of their If.
  ValueIds replay(const Program& source, const ValueIds& inputs, NodeId origin) {
    std::vector<ValueId> renamed(source.values.size(), kNoValue);
    for (size_t i = 0; i < inputs.size(); ++i) renamed[source.inputs[i]] = inputs[i];
    const auto rename = [&](ValueId id) {
      if (id == kNoValue) return id;
      if (renamed[id] == kNoValue) renamed[id] = copyConstant(source.values[id]);
      return renamed[id];
    };

    for (NodeId index = 0; index < source.nodes.size(); ++index) {
      const Node& node = source.nodes[index];
      ValueIds operands = node.inputs;
      for (ValueId& id : operands) id = rename(id);
      const size_t firstNew = builder_.program().values.size();
      const ValueIds results = add(node, std::move(operands), origin == kNoNode ? index : origin);
      if (results.size() < node.outputs.size()) {
        failAtNode(node.op, node.name,
                   Error(ErrorCode::Model,
                         text("it gives ", results.size(), " outputs, not ", node.outputs.size())));
      }
      for (size_t i = 0; i < node.outputs.size(); ++i) {
        renamed[node.outputs[i]] = results[i];
        if (results[i] >= firstNew) value(results[i]).name = source.values[node.outputs[i]].name;
      }
    }

    ValueIds outputs;
    for (const Program::Output& output : source.outputs) outputs.push_back(rename(output.value));
    return outputs;
  }

 private:
  Value& value(ValueId id) { return builder_.program().values[id]; }

  ValueId copyConstant(const Value& constant) {
    return constant.weak ? builder_.addScalar(*constant.weak)
                         : builder_.addConstant(constant.name, constant.constant);
  }

  ValueIds add(const Node& source, ValueIds inputs, NodeId origin) {
    const bool usesTypes = level_ == Simplify::ForTheseInputs;
    const If* conditional = source.op.as<If>();
    if (conditional != nullptr && usesTypes && value(inputs[0]).constant.size() == 1) {
      const Program& taken = conditional->branch(value(inputs[0]).constant.element<double>(0) != 0);
      inputs.eraseAt(0);
      return replay(taken, inputs, origin);
    }

    Builder::Checked node = builder_.check(source.op, source.name, std::move(inputs));
    if (level_ == Simplify::Nothing) return commit(std::move(node), origin);
    if (isIdentity(node)) return {node.inputs[0]};
    // Folding an If would run its branch whole, past any budget.
    if (std::optional<Tensors> folded = conditional != nullptr ? std::nullopt : fold(node)) {
      ValueIds constants;
      for (Tensor& tensor : *folded)
        constants.push_back(builder_.addConstant({}, std::move(tensor)));
      return constants;
    }
    if (!usesTypes) return commit(std::move(node), origin);

    for (const ValueId id : node.inputs) {
      if (id != kNoValue) value(id).weak.reset();
    }
    if (const ValueId twin = findSameContents(node); twin != kNoValue) return {twin};
    ValueIds& outputs = computed_[keyOf(node)];
    if (!outputs.empty()) return outputs;
    outputs = commit(std::move(node), origin);
    if (const auto& contents = value(outputs[0]).contents)
      byContents_[text(*contents)].push_back(outputs[0]);
    return outputs;
  }

  /// An earlier value that provably has the same elements, such as the shape of a similar tensor.
  /// Only a few are compared, since symbols without a name print alike.
  ValueId findSameContents(const Builder::Checked& node) {
    if (!node.contents) return kNoValue;
    const ValueIds& alike = byContents_[text(*node.contents)];
    for (size_t i = 0; i < std::min<size_t>(alike.size(), 8); ++i) {
      const Value& earlier = value(alike[i]);
      if (earlier.type == node.types[0] && *earlier.contents == *node.contents) return alike[i];
    }
    return kNoValue;
  }

  ValueIds commit(Builder::Checked node, NodeId origin) {
    ValueIds outputs = builder_.commit(std::move(node));
    builder_.program().nodes.back().origin = origin;
    return outputs;
  }

  bool isIdentity(const Builder::Checked& node) {
    if (level_ == Simplify::ForAnyInputs) return node.op.as<Identity>() != nullptr;
    return node.types.size() == 1 &&
           node.op.isIdentity(OperandList(builder_.program(), node.inputs), node.types[0]);
  }

  std::optional<Tensors> fold(const Builder::Checked& node) {
    if (level_ == Simplify::ForTheseInputs && node.contents) {
      if (std::optional<Tensor> known = tensorOfContents(node.types[0], *node.contents)) {
        return Tensors{std::move(*known)};
      }
    }
    return folder_.fold(builder_.program(), node);
  }

  std::string keyOf(const Builder::Checked& node) {
    std::string key;
    node.op.appendKeyTo(key);
    for (const ValueId id : node.inputs) {
      const Tensor* constant = builder_.program().constantOf(id);
      const bool byValue =
          constant != nullptr && constant->isContiguous() &&
          static_cast<size_t>(constant->size()) <= kMostComparedBytes / constant->itemSize();
      appendKey(key, byValue);
      if (byValue) {
        appendKey(key, constant->dtype());
        appendKey(key, constant->shape());
        key.append(constant->data<char>(),
                   static_cast<size_t>(constant->size()) * constant->itemSize());
      } else {
        appendKey(key, id);
      }
    }
    return key;
  }

  Simplify level_;
  Builder builder_;
  Folder folder_;
  std::unordered_map<std::string, ValueIds> computed_;
  std::unordered_map<std::string, ValueIds> byContents_;
};

}  // namespace

Program rebuild(const Program& source, Operands inputs, Simplify level) {
  Rebuilder rebuilder(source, level);
  Builder& builder = rebuilder.builder();
  ValueIds ids;
  for (size_t i = 0; i < source.inputs.size(); ++i) {
    ids.push_back(builder.addInput(source.values[source.inputs[i]].name, inputs[i]));
    if (inputs[i].contents != nullptr) {
      builder.program().values[ids.back()].contents = std::make_shared<Dims>(*inputs[i].contents);
    }
  }
  const ValueIds outputs = rebuilder.replay(source, ids, kNoNode);
  for (size_t i = 0; i < outputs.size(); ++i) builder.addOutput(source.outputs[i].name, outputs[i]);
  if (level != Simplify::Nothing) removeDeadNodes(builder.program());
  return std::move(builder.program());
}

Program rebuild(const Program& source, const std::vector<Type>& inputs, Simplify level) {
  Program declared;
  ValueIds ids;
  for (const Type& type : inputs) ids.push_back(declared.addInput({}, type));
  return rebuild(source, OperandList(declared, ids), level);
}

Program rebuild(const Program& source, Simplify level) {
  return rebuild(source, OperandList(source, {source.inputs.begin(), source.inputs.end()}), level);
}

void removeDeadNodes(Program& program) {
  std::vector<uint8_t> isLive(program.values.size());
  for (const ValueId id : program.inputs) isLive[id] = 1;
  for (const Program::Output& output : program.outputs) isLive[output.value] = 1;
  const auto isDead = [&](const Node& node) {
    return std::ranges::none_of(node.outputs, [&](ValueId id) { return isLive[id] != 0; });
  };
  for (size_t index = program.nodes.size(); index-- > 0;) {
    const Node& node = program.nodes[index];
    if (isDead(node)) continue;
    for (const ValueId id : node.outputs) isLive[id] = 1;
    for (const ValueId id : node.inputs) {
      if (id != kNoValue) isLive[id] = 1;
    }
  }
  std::erase_if(program.nodes, isDead);

  std::vector<ValueId> renamed(program.values.size(), kNoValue);
  ValueId kept = 0;
  for (ValueId id = 0; id < renamed.size(); ++id) {
    if (isLive[id] == 0) continue;
    if (kept != id) program.values[kept] = std::move(program.values[id]);
    renamed[id] = kept++;
  }
  program.values.erase(program.values.begin() + kept, program.values.end());

  for (ValueId& id : program.inputs) id = renamed[id];
  for (Program::Output& output : program.outputs) output.value = renamed[output.value];
  for (NodeId index = 0; index < program.nodes.size(); ++index) {
    Node& node = program.nodes[index];
    for (ValueId& id : node.inputs) {
      if (id != kNoValue) id = renamed[id];
    }
    for (ValueId& id : node.outputs) {
      id = renamed[id];
      program.values[id].producer = index;
    }
  }
}

}  // namespace stridewise
