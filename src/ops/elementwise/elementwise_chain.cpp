#include "ops/elementwise/elementwise_chain.h"

#include "ops/elementwise/cast.h"
#include "ops/elementwise/elementwise.h"

namespace stridewise {

size_t ElementwiseChain::linkedInputCount(const Op& op, size_t inputCount) {
  if (op.as<Unary>() != nullptr || op.as<Cast>() != nullptr) return 1;
  if (op.as<Binary>() != nullptr) return 2;
  return op.as<Clip>() != nullptr ? std::min<size_t>(inputCount, 3) : 0;
}

BlockProgram::Value ElementwiseChain::addLink(const Op& op, const LinkInputs& in, DType dtype) {
  op.appendKeyTo(links_);
  appendKey(links_, dtype);
  for (const auto& input : in) appendKey(links_, input ? input->step : SIZE_MAX);
  if (const auto* unary = op.as<Unary>()) return unary->emit(program_, *in[0]);
  if (const auto* binary = op.as<Binary>()) return binary->emit(program_, *in[0], *in[1]);
  if (op.as<Clip>() != nullptr) return Clip::emit(program_, *in[0], in[1], in[2]);
  return program_.convert(*in[0], dtype);
}

Types ElementwiseChain::infer(Operands in) const {
  Type result{program_.resultDType(), {}};
  for (size_t i = 0; i < inputCount_; ++i) result = broadcastShapes(result, in[i]);
  return {result};
}

}  // namespace stridewise
