#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "ops/core/number_use.h"
#include "tensor/tensor.h"

namespace stridewise {

/// A JavaScript number, or a bigint, given where a tensor is expected. It has no dtype of its own.
using WeakScalar = std::variant<double, int64_t, uint64_t>;

/// The dtype that the tensors of a call offer to its weak scalars.
class PeerDType {
 public:
  /// Bool is not numeric, and offers nothing.
  void add(DType dtype) {
    if (dtype != DType::Bool) dtype_ = dtype_ ? promote(*dtype_, dtype) : dtype;
  }

  /// The scalar as a tensor. A whole number that an integer peer cannot hold is a `Value` error,
  /// unless its use allows a stand-in that gives the same result.
  Tensor resolve(const WeakScalar& scalar, NumberUse use = NumberUse::Element) const;

 private:
  std::optional<DType> dtype_;
};

}  // namespace stridewise
