#include "graph/run/if.h"

#include "graph/ir/rebuild.h"
#include "graph/run/executor.h"

namespace stridewise {
namespace {

std::optional<bool> knownCondition(const Operand& condition) {
  requireDType(condition, DType::Bool, "the condition");
  requireOneElement(condition, "the condition");
  if (condition.value != nullptr) return condition.value->element<double>(0) != 0;
  if (condition.contents == nullptr || !condition.contents->front().isKnown()) return std::nullopt;
  return condition.contents->front().value() != 0;
}

Types branchTypes(const Program& branch, Operands in) {
  SmallVector<const Operand*, 4> captures;
  for (size_t i = 1; i < in.size(); ++i) captures.push_back(&in[i]);
  const Program typed = rebuild(branch, captures, Simplify::Nothing);
  Types types;
  for (const Program::Output& output : typed.outputs)
    types.push_back(typed.values[output.value].type);
  return types;
}

Type eitherType(const Type& a, const Type& b) {
  if (a.dtype != b.dtype) fail(ErrorCode::DType, "the branches give ", a, " and ", b);
  if (!a.ranked || !b.ranked || a.rank() != b.rank()) return Type::unranked(a.dtype);
  Type type{a.dtype, {}};
  for (size_t axis = 0; axis < a.rank(); ++axis) {
    type.dims.push_back(eitherDim(a.dims[axis], b.dims[axis]));
  }
  return type;
}

}  // namespace

If::If(Program thenBranch, Program elseBranch, bool optimize) {
  if (thenBranch.outputs.size() != elseBranch.outputs.size()) {
    fail(ErrorCode::Model, "the branches give ", thenBranch.outputs.size(), " and ",
         elseBranch.outputs.size(), " outputs");
  }
  branches_ = {std::make_shared<Executor>(std::move(elseBranch), optimize),
               std::make_shared<Executor>(std::move(thenBranch), optimize)};
}

const Program& If::branch(bool condition) const { return branches_[condition ? 1 : 0]->program(); }

Types If::infer(Operands in) const {
  if (const std::optional<bool> known = knownCondition(in[0]))
    return branchTypes(branch(*known), in);
  std::optional<Types> merged;
  for (const bool condition : {false, true}) {
    Types types;
    try {
      types = branchTypes(branch(condition), in);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::Memory || (condition && !merged)) throw;
      continue;
    }
    for (size_t i = 0; merged && i < types.size(); ++i)
      types[i] = eitherType(types[i], (*merged)[i]);
    merged = std::move(types);
  }
  return merged.value_or(Types());
}

void If::run(Inputs in, Outputs& out) const {
  const bool condition = knownCondition({in[0].type(), &in[0]}).value_or(false);
  std::vector<Tensor> captures;
  for (size_t i = 1; i < in.size(); ++i) captures.push_back(in[i]);
  std::vector<Tensor> results = branches_[condition ? 1 : 0]->run(captures);
  for (size_t i = 0; i < results.size(); ++i) out.set(i, std::move(results[i]));
}

}  // namespace stridewise
