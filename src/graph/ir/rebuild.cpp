#include "graph/ir/rebuild.h"

#include "graph/ir/contents.h"
#include "graph/ir/expansion.h"
#include "graph/ir/folder.h"
#include "graph/ir/repeats.h"
#include "ops/control/if.h"
#include "ops/core/subgraphs.h"
#include "ops/elementwise/cast.h"

namespace stridewise {
namespace {

thread_local size_t rebuilds = 0;

/// Builds one program.
class Rebuilder {
 public:
  Rebuilder(Simplify level, Folder& folder, size_t depth)
      : level_(level), folder_(&folder), depth_(depth) {}

  Program build(const Program& source, Operands inputs) && {
    // A subgraph that failed for good has lost its nodes.
    if (source.failure && source.nodes.empty()) throw Error(*source.failure);
    ++rebuilds;
    ValueIds ids;
    for (size_t i = 0; i < source.inputs.size(); ++i) {
      const std::string& name = source.values[source.inputs[i]].name;
      // A constant moves in, to be folded and packed there, and leaves its input unread.
      if (inputs[i].value != nullptr) builder_.addInput(name, inputs[i]);
      ids.push_back(builder_.addOperand(name, inputs[i]));
    }
    const ValueIds outputs = replay(source, ids);
    for (size_t i = 0; i < outputs.size(); ++i)
      builder_.addOutput(source.outputs[i].name, outputs[i]);
    if (level_ != Simplify::Nothing) removeDeadNodes(program());
    program().role = source.role;
    return std::move(program());
  }

 private:
  /// Adds an expansion's primitives like any other nodes.
  class Inliner final : public Expander {
   public:
    Inliner(Rebuilder& rebuilder, const Node& source, const ValueIds& inputs)
        : Expander(rebuilder.builder_, inputs, rebuilder.level_ != Simplify::ForAnyInputs),
          rebuilder_(&rebuilder),
          source_(&source) {}

   private:
    ValueIds emit(const Op& op, ValueIds inputs) override {
      return rebuilder_->addOperation(op, *source_, std::move(inputs));
    }

    Rebuilder* rebuilder_;
    const Node* source_;
  };

  /// Rebuilds a node's subgraphs as its operator infers them.
  class SubgraphBuilder final : public Subgraphs {
   public:
    SubgraphBuilder(Rebuilder& outer, const Node& node, const ValueIds& captured)
        : built(node.subgraphs.size()),
          outer_(&outer),
          node_(&node),
          captured_(outer.program(), captured) {
      depth = outer.depth_;
    }

    Types infer(size_t which, const Types& inputs) override {
      const Program& source = node_->subgraphs[which];
      try {
        built[which] = outer_->buildSubgraph(source, inputs, captured_);
      } catch (const Error& error) {
        if (error.code() != ErrorCode::Memory) built[which] = failed(source, error);
        throw;
      }
      Types types;
      for (const Program::Output& output : built[which].outputs) {
        types.push_back(built[which].values[output.value].type);
      }
      return types;
    }

    std::vector<Program> built;

   private:
    /// Only for other inputs may it yet run.
    Program failed(const Program& source, const Error& error) const {
      Program program = outer_->level_ == Simplify::ForAnyInputs ? source : Program();
      while (program.inputs.size() < source.inputs.size()) program.addInput({}, {});
      program.role = source.role;
      program.failure = std::make_shared<const Error>(error.code(), error.what());
      return program;
    }

    Rebuilder* outer_;
    const Node* node_;
    OperandList captured_;
  };

  Program& program() { return builder_.program(); }
  Value& value(ValueId id) { return program().values[id]; }

  Program buildSubgraph(const Program& source, const Types& declared, Operands captured) const {
    std::vector<Operand> own;
    for (const Type& type : declared) own.push_back({type});
    std::vector<const Operand*> inputs;
    inputs.reserve(own.size() + captured.size());
    for (const Operand& operand : own) inputs.push_back(&operand);
    for (size_t i = 0; i < captured.size(); ++i) inputs.push_back(&captured[i]);
    return Rebuilder(level_, *folder_, depth_ + 1).build(source, inputs);
  }

  /// Adds the nodes of `source`, reading `inputs`, and gives its outputs.
  ValueIds replay(const Program& source, const ValueIds& inputs) {
    std::vector<ValueId> renamed(source.values.size(), kNoValue);
    for (size_t i = 0; i < inputs.size(); ++i) renamed[source.inputs[i]] = inputs[i];
    const auto rename = [&](ValueId id) {
      if (id == kNoValue) return id;
      if (renamed[id] != kNoValue) return renamed[id];
      const Value& constant = source.values[id];
      return renamed[id] = constant.weak ? builder_.addScalar(*constant.weak)
                                         : builder_.addConstant(constant.name, constant.constant);
    };
    for (const Node& node : source.nodes) {
      ValueIds operands = node.inputs;
      for (ValueId& id : operands) id = rename(id);
      const size_t firstNew = program().values.size();
      ValueIds results;
      try {
        results = node.subgraphs.empty() ? addOperation(node.op, node, std::move(operands))
                                         : addControlFlow(node, operands);
        if (results.size() < node.outputs.size()) {
          fail(ErrorCode::Model, "it gives ", results.size(), " outputs, not ",
               node.outputs.size());
        }
      } catch (const Error& error) {
        failAtNode(node.op, node.name, error);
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

  ValueIds addControlFlow(const Node& source, const ValueIds& inputs) {
    const ValueId* const firstCapture = inputs.end() - source.captureCount;
    const ValueIds captured(firstCapture, inputs.end());
    const Tensor* condition =
        source.op.as<If>() != nullptr ? program().constantOf(inputs[0]) : nullptr;
    if (condition != nullptr && level_ >= Simplify::ForAnyInputs) {
      const Program& taken = source.subgraphs[conditionOf(*condition) ? 0 : 1];
      if (taken.failure && taken.nodes.empty()) throw Error(*taken.failure);
      return replay(taken, captured);
    }
    SubgraphBuilder subgraphs(*this, source, captured);
    Builder::Checked checked =
        builder_.check(source.op, source.name, {inputs.begin(), firstCapture}, &subgraphs);
    checked.inputs.append(captured.begin(), captured.end());
    ValueIds outputs = builder_.commit(std::move(checked));
    Node& node = program().nodes.back();
    node.origin = source.origin;
    node.subgraphs = std::move(subgraphs.built);
    node.captureCount = source.captureCount;
    return outputs;
  }

  ValueIds addOperation(const Op& op, const Node& source, ValueIds inputs) {
    if (const auto* expansion = op.as<Expansion>();
        expansion != nullptr && level_ != Simplify::Nothing) {
      Inliner inliner(*this, source, inputs);
      if (std::optional<ValueIds> outputs = expansion->expand(inliner)) return std::move(*outputs);
    }
    Builder::Checked node = builder_.check(op, source.name, std::move(inputs));
    if (level_ >= Simplify::ForAnyInputs) {
      if (isIdentity(node)) return {node.inputs[0]};
      if (std::optional<Tensors> folded = fold(node)) {
        ValueIds constants;
        for (Tensor& tensor : *folded)
          constants.push_back(builder_.addConstant({}, std::move(tensor)));
        return constants;
      }
    }
    const size_t count = program().nodes.size();
    const bool merges = level_ == Simplify::ForTheseInputs && !op.traits().impure;
    for (const ValueId id : node.inputs) {
      // Beside float16 a number stays plain, since its operands may yet be widened.
      if (merges && id != kNoValue && value(id).type.dtype != DType::Float16)
        value(id).weak.reset();
    }
    ValueIds outputs = merges ? repeats_.findOrCommit(builder_, std::move(node))
                              : builder_.commit(std::move(node));
    if (program().nodes.size() > count) program().nodes.back().origin = source.origin;
    return outputs;
  }

  bool isIdentity(const Builder::Checked& node) {
    if (level_ == Simplify::ForAnyInputs) return node.op.as<Identity>() != nullptr;
    return node.types.size() == 1 &&
           node.op.isIdentity(OperandList(program(), node.inputs), node.types[0]);
  }

  std::optional<Tensors> fold(Builder::Checked& node) {
    if (level_ == Simplify::ForTheseInputs && node.contents) {
      if (std::optional<Tensor> known = tensorOfContents(node.types[0], *node.contents)) {
        return Tensors{std::move(*known)};
      }
    }
    // CastLike reads only the dtype of its second input, and would otherwise keep that alive.
    if (level_ == Simplify::ForTheseInputs && node.op.as<Cast>() != nullptr &&
        node.inputs.size() > 1) {
      node.op = Cast{node.types[0].dtype};
      node.inputs.resize(1);
    }
    return folder_->fold(program(), node);
  }

  Simplify level_;
  Folder* folder_;
  size_t depth_;
  Builder builder_;
  Repeats repeats_;
};

}  // namespace

Program rebuildSubgraph(const Program& source, Operands inputs, Simplify level) {
  Folder folder;
  // Only the first stage sees the weights as given; later allowances would compound.
  if (level == Simplify::ForAnyInputs) folder.expectWeights(source);
  return Rebuilder(level, folder, 0).build(source, inputs);
}

Program rebuild(const Program& source, const std::vector<Type>& inputs, Simplify level) {
  Program declared;
  ValueIds ids;
  for (const Type& type : inputs) ids.push_back(declared.addInput({}, type));
  return rebuildSubgraph(source, OperandList(declared, ids), level);
}

Program rebuild(const Program& source, Simplify level) {
  return rebuild(source, inputTypesOf(source), level);
}

std::vector<Type> inputTypesOf(const Program& program) {
  std::vector<Type> types;
  types.reserve(program.inputs.size());
  for (const ValueId id : program.inputs) types.push_back(program.values[id].type);
  return types;
}

size_t rebuildCount() { return rebuilds; }

}  // namespace stridewise
