#pragma once

#include <string>
#include <vector>

#include "graph/ir/program.h"

namespace stridewise {

/// The types that an operator gave when it was last inferred. Steps that are alike, as those of a
/// model's layers are, share one, so that a new shape costs an inference for each kind of step.
class InferenceCache {
 public:
  /// Steps may share one if their keys are equal. The key holds the operator and its constants;
  /// its symbolic sizes only keep apart steps that would seldom agree.
  static std::string keyOf(const Program& program, const Node& node);

  /// Whether `infer` may read the elements of such an input, as axes or a shape.
  static bool mayBeAttribute(DType dtype, size_t rank) { return rank <= 1 && isInteger(dtype); }

  /// As `inferFor`. `variables` are those inputs that are not constants.
  const Types& typesFor(const Op& op, Inputs inputs, std::span<const Tensor* const> variables);

 private:
  bool sawLast(std::span<const Tensor* const> variables) const;

  /// The sizes of the variables, and the elements of those that may be attributes.
  std::vector<int64_t> seen_;
  Types types_;
  bool isValid_ = false;
  /// Whether other elements decide a size, so that nothing can be kept.
  bool readsData_ = false;
};

}  // namespace stridewise
