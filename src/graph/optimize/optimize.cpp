#include "graph/optimize/optimize.h"

#include <functional>

#include "graph/ir/builder.h"
#include "graph/ir/rebuild.h"
#include "graph/optimize/constant_pool.h"
#include "graph/optimize/passes/passes.h"
#include "graph/run/if.h"

namespace stridewise {
namespace {

/// The branch with its inputs typed as the node's captures, and with the constant ones moved in.
Program boundBranch(Program branch, const Program& outer, const Node& node) {
  for (size_t i = 0; i < branch.inputs.size(); ++i) {
    const Value& captured = outer.values[node.inputs[i + 1]];
    Value& input = branch.values[branch.inputs[i]];
    input.type = captured.type;
    input.contents = captured.contents;
    input.constant = captured.constant;
  }
  std::erase_if(branch.inputs, [&](ValueId id) { return branch.constantOf(id) != nullptr; });
  return branch;
}

using Stage = std::function<Program(const Program&)>;

void transformBranches(Program& program, const Stage& stage) {
  for (Node& node : program.nodes) {
    const If* conditional = node.op.as<If>();
    if (conditional == nullptr) continue;
    const auto transformed = [&](bool condition) {
      Program branch = boundBranch(conditional->branch(condition), program, node);
      try {
        return stage(branch);
      } catch (const Error& error) {
        // It cannot run on these inputs, which is an error only if it is taken.
        if (error.code() == ErrorCode::Memory) throw;
        return branch;
      }
    };
    node.op = If(transformed(true), transformed(false), true);
    for (size_t i = node.inputs.size(); i-- > 1;) {
      if (program.constantOf(node.inputs[i]) != nullptr) node.inputs.eraseAt(i);
    }
  }
  removeDeadNodes(program);
}

Program prepare(Program source, ConstantPool& pool) {
  source = rebuild(source, Simplify::ForAnyInputs);
  transformBranches(source, [&](const Program& branch) { return prepare(branch, pool); });
  rewriteWeights(source);
  pool.share(source);
  return source;
}

}  // namespace

Program prepareForAnyInputs(Program source) {
  ConstantPool pool;
  return prepare(std::move(source), pool);
}

Program optimizeForItsInputs(const Program& prepared) {
  Program program = rebuild(prepared, Simplify::ForTheseInputs);
  transformBranches(program, optimizeForItsInputs);
  fuse(program);
  return rebuild(program, Simplify::ForTheseInputs);
}

}  // namespace stridewise
