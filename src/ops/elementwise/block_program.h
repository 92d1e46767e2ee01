#pragma once

#include <optional>

#include "kernels/elementwise/row_kernel.h"
#include "ops/core/operand.h"

namespace stridewise {

/// A list of row kernels and conversions that is run on one block of elements after another, so
/// that intermediates stay in the cache. It gives elementwise operators their broadcasting, strides
/// and promotion, while their kernels know only contiguous rows of one dtype.
class BlockProgram {
 public:
  /// The result of a step.
  struct Value {
    size_t step;
    DType dtype;
  };

  /// Of the inputs that have more than one element.
  static constexpr size_t kMaxWalkedInputs = 7;

  /// Reads the tensor that `run` gets at `position`.
  Value input(size_t position, DType dtype);
  /// As `astype`; `x` itself if it has that dtype.
  Value convert(Value x, DType dtype);
  /// Converts the arguments to the kernel's dtypes first.
  Value apply(const kernels::RowKernel& kernel, Value a, std::optional<Value> b, float alpha = 0,
              float beta = 0);
  /// Names the result. No step is added after it.
  void finish(Value result);

  DType resultDType() const { return steps_.back().kernel.result; }

  /// The inputs broadcast to `result`, which is dense. It may be one of them.
  void run(Inputs inputs, const Tensor& result) const;

 private:
  enum class Action : uint8_t { Read, Convert, Apply };

  struct Step {
    Action action;
    /// Only an `Apply` has a loop, but the dtypes hold for all.
    kernels::RowKernel kernel;
    /// Earlier steps; for a `Read`, `a` is the position of the input.
    size_t a = 0;
    std::optional<size_t> b = std::nullopt;
    float alpha = 0;
    float beta = 0;
    /// The scratch block that holds the result.
    size_t slot = 0;
    size_t lastReader = 0;
  };

  class Execution;

  Value add(const Step& step);
  Value addConversion(Value x, DType dtype);

  SmallVector<Step, 6> steps_;
  size_t slotCount_ = 0;
};

}  // namespace stridewise
