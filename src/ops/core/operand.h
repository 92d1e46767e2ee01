#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "base/error.h"
#include "shape/type.h"
#include "tensor/tensor.h"

namespace stridewise {

class Subgraphs;

[[noreturn]] void failForMissingInput(size_t i);

/// The borrowed inputs of one call. An omitted optional input is null, or past the end.
template <class T>
class Arguments {
 public:
  template <class List>
  Arguments(const List& pointers) : pointers_(pointers.data(), pointers.size()) {}
  Arguments(std::span<const T* const> pointers, Subgraphs* subgraphs)
      : pointers_(pointers), subgraphs_(subgraphs) {}

  size_t size() const { return pointers_.size(); }
  bool has(size_t i) const { return i < size() && pointers_[i] != nullptr; }
  /// Throws if the input was omitted, so operators need no check of their own.
  const T& operator[](size_t i) const {
    if (!has(i)) failForMissingInput(i);
    return *pointers_[i];
  }

  /// Of the node, for an operator that has any: see ops/core/subgraphs.h.
  Subgraphs& subgraphs() const { return *subgraphs_; }

 private:
  std::span<const T* const> pointers_;
  Subgraphs* subgraphs_ = nullptr;
};

/// An input as `infer` sees it: its type and whatever is known of its elements.
struct Operand : Type {
  /// The elements, in an eager call or for a constant.
  const Tensor* value = nullptr;
  /// Otherwise, for a small integer or bool tensor in a graph, its elements in row-major order.
  const Dims* contents = nullptr;

  /// The elements of an input that holds integers, such as a shape or pads, if their count is
  /// known; those that only a run will tell are unbounded symbols. Throws a `DType` error, naming
  /// the input as `role`, for any other dtype.
  std::optional<Dims> symbolicInts(std::string_view role) const;
  /// The same, if every element is known.
  std::optional<Ints> knownInts(std::string_view role) const;
};

using Operands = Arguments<Operand>;
using Inputs = Arguments<Tensor>;

/// The elements of an integer tensor. A uint64 past the end of int64 saturates.
Ints intsOf(const Tensor& tensor);

/// Each throws a `DType` error that names the input as `role`.
void requireDType(const Type& type, DType dtype, std::string_view role);
void requireInteger(const Type& type, std::string_view role);
void requireFloat(const Type& type, std::string_view role);

/// Throws a `Shape` error if the rank is known to be another.
void requireRank(const Type& type, size_t rank, std::string_view role);
/// Throws a `Shape` error if the input provably does not have exactly one element.
void requireOneElement(const Type& type, std::string_view role);

}  // namespace stridewise
