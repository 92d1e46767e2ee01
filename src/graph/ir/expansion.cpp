#include "graph/ir/expansion.h"

#include "graph/ir/folder.h"
#include "ops/core/eager.h"

namespace stridewise {
namespace {

/// Expands into a program of its own. With constant inputs alone, that computes the results.
class ScratchExpander final : public Expander {
 public:
  ScratchExpander(Builder& builder, const ValueIds& inputs, bool computes)
      : Expander(builder, inputs, true), scratch_(&builder), computes_(computes) {}

 private:
  ValueIds emit(const Op& op, ValueIds inputs) override {
    Builder::Checked node = scratch_->check(op, {}, std::move(inputs));
    SmallVector<const Tensor*, 4> operands;
    for (const ValueId id : node.inputs) operands.push_back(scratch_->program().constantOf(id));
    std::optional<Tensors> results =
        computes_ ? evaluateAll(op, operands) : folder_.fold(scratch_->program(), node);
    if (!results) return scratch_->commit(std::move(node));
    ValueIds constants;
    for (Tensor& result : *results)
      constants.push_back(scratch_->addConstant({}, std::move(result)));
    return constants;
  }

  Builder* scratch_;
  Folder folder_;
  bool computes_;
};

}  // namespace

std::optional<ValueIds> Expansion::expand(Expander& expander) const {
  try {
    rule_->write(expander);
  } catch (const Expander::NotYet&) {
    return std::nullopt;
  }
  ValueIds outputs = expander.outputs();
  if (outputs.size() < results_.size()) {
    fail(ErrorCode::Model, "it gives ", outputs.size(), " outputs, not ", results_.size());
  }
  outputs.resize(results_.size());
  for (ValueId& id : outputs) {
    if (id == kNoValue) id = expander.ints({}).id;
  }
  return outputs;
}

Types Expansion::infer(Operands in) const {
  Builder builder;
  ValueIds inputs(in.size(), kNoValue);
  for (size_t i = 0; i < in.size(); ++i) {
    if (in.has(i)) inputs[i] = builder.addOperand({}, in[i]);
  }
  ScratchExpander expander(builder, inputs, false);
  const std::optional<ValueIds> outputs = expand(expander);
  Types types;
  for (const Result& result : results_) {
    types.push_back(outputs
                        ? builder.program().values[(*outputs)[types.size()]].type
                        : Type::unranked(result.dtype ? *result.dtype : in[result.input].dtype));
  }
  return types;
}

void Expansion::run(Inputs in, Outputs& out) const {
  Builder builder;
  ValueIds inputs(in.size(), kNoValue);
  for (size_t i = 0; i < in.size(); ++i) {
    if (in.has(i)) inputs[i] = builder.addConstant({}, in[i]);
  }
  ScratchExpander expander(builder, inputs, true);
  const ValueIds outputs = expand(expander).value_or(ValueIds());
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Tensor& result = out.set(i, builder.program().values[outputs[i]].constant);
    if (result.dtype() != out.dtype(i)) {
      fail(ErrorCode::DType, "output ", i, " must be ", out.dtype(i), ", not ", result.dtype());
    }
  }
}

}  // namespace stridewise
