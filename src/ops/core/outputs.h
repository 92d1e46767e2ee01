#pragma once

#include <cstdint>

#include "ops/core/operand.h"

namespace stridewise {

/// Where `run` puts its results. It holds the types that `infer` gave, so `run` repeats no rule.
class Outputs {
 public:
  /// What a graph lets an operator do; an eager call allows neither.
  struct Freedom {
    /// Results need not be row-major.
    bool anyLayout;
    /// Bit `i`: nothing reads input `i` after this call.
    uint32_t expiringInputs;
  };

  explicit Outputs(const Types& types, Freedom freedom = {})
      : types_(&types), freedom_(freedom), tensors_(types.size()) {}

  size_t size() const { return tensors_.size(); }
  const Type& type(size_t i = 0) const { return (*types_)[i]; }
  DType dtype(size_t i = 0) const { return (*types_)[i].dtype; }
  /// The inferred sizes. Not for an output whose size depends on the data.
  Extents shape(size_t i = 0) const { return (*types_)[i].extents(); }
  bool allowsAnyLayout() const { return freedom_.anyLayout; }

  /// Makes output `i`: row-major, uninitialised, of the inferred type.
  const Tensor& allocate(size_t i = 0);

  /// Makes output 0 for an operator that reads each position of its inputs before writing that
  /// position. In a graph it follows an input's layout, and takes over an expiring input's memory.
  const Tensor& allocateElementwise(Inputs inputs);

  /// Whether input `i` is dense, and may be overwritten because nothing else can see it.
  bool mayOverwrite(Inputs inputs, size_t i) const;

  /// Sets an output to a view, or to a tensor whose size depends on the data.
  const Tensor& set(size_t i, Tensor tensor);

  Tensor&& take(size_t i) { return std::move(tensors_[i]); }
  Tensors take() { return std::move(tensors_); }

 private:
  const Types* types_;
  Freedom freedom_;
  Tensors tensors_;
};

}  // namespace stridewise
