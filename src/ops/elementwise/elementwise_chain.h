#pragma once

#include <array>

#include "ops/core/op.h"
#include "ops/elementwise/block_program.h"

namespace stridewise {

/// Several elementwise operators as one, which keeps their intermediates in the cache. It is made
/// for inputs of given dtypes, of which at most `BlockProgram::kMaxWalkedInputs` have more than one
/// element.
class ElementwiseChain {
 public:
  static constexpr std::string_view kName = "ElementwiseChain";
  /// An omitted one is empty.
  using LinkInputs = std::array<std::optional<BlockProgram::Value>, 3>;

  /// How many of a node's inputs have elements that the operator reads; 0 if it cannot be a link.
  static size_t linkedInputCount(const Op& op, size_t inputCount);

  /// Adds the next input.
  BlockProgram::Value addInput(DType dtype) { return program_.input(inputCount_++, dtype); }
  /// Adds an operator whose result was inferred as `dtype`.
  BlockProgram::Value addLink(const Op& op, const LinkInputs& in, DType dtype);
  void finish(BlockProgram::Value result) { program_.finish(result); }

  auto attributes() { return std::tie(links_, inputCount_); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const { program_.run(in, out.allocateElementwise(in)); }

 private:
  BlockProgram program_;
  size_t inputCount_ = 0;
  /// The key of each link, with what it reads.
  std::string links_;
};

}  // namespace stridewise
