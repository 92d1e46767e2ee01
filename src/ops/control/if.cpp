#include "ops/control/if.h"

#include "ops/core/subgraphs.h"

namespace stridewise {

std::optional<bool> knownCondition(const Operand& condition) {
  if (condition.isContainer()) fail(ErrorCode::DType, "the condition cannot be ", Type(condition));
  requireDType(condition, DType::Bool, "the condition");
  requireOneElement(condition, "the condition");
  if (condition.value != nullptr) return condition.value->element<double>(0) != 0;
  if (condition.contents == nullptr || !condition.contents->front().isKnown()) return std::nullopt;
  return condition.contents->front().value() != 0;
}

bool conditionOf(const Tensor& condition) {
  return knownCondition({condition.type(), &condition}).value_or(false);
}

Types If::infer(Operands in) {
  const std::optional<bool> known = knownCondition(in[0]);
  std::optional<Types> merged;
  for (const bool condition : {false, true}) {
    Types types;
    try {
      types = in.subgraphs().infer(condition ? 0 : 1, {});
    } catch (const Error& error) {
      const bool isLastHope = known ? known == condition : condition && !merged;
      if (error.code() == ErrorCode::Memory || isLastHope) throw;
      continue;
    }
    if (known == !condition) continue;
    if (merged && merged->size() != types.size()) {
      fail(ErrorCode::Model, "the branches give ", types.size(), " and ", merged->size(),
           " outputs");
    }
    for (size_t i = 0; merged && i < types.size(); ++i)
      types[i] = eitherType(types[i], (*merged)[i]);
    merged = std::move(types);
  }
  return merged.value_or(Types());
}

void If::run(Inputs in, Outputs& out) {
  std::vector<Tensor> results = in.subgraphs().run(conditionOf(in[0]) ? 0 : 1, {});
  for (size_t i = 0; i < out.size(); ++i) out.set(i, std::move(results[i]));
}

}  // namespace stridewise
