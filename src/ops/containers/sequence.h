#pragma once

#include <span>

#include "ops/core/op.h"

// A position is one integer, and counts from the end if it is negative.
namespace stridewise {

inline constexpr OpTraits kContainerTraits{.takesContainers = true, .checksItself = true};

/// Gives a sequence.
struct MakeSequence {
  enum class Way : uint8_t {
    Construct,  ///< Inputs: the elements; with none, `dtype` is theirs.
    Insert,     ///< Inputs: a sequence, an element, and a position, by default the end.
    Erase,      ///< Inputs: a sequence, and a position, by default the last.
    Split,  ///< Inputs: x, and the size of each part along `axis`, or one for all; by default 1.
  };

  static constexpr OpTraits kTraits = kContainerTraits;
  Way way = Way::Construct;
  DType dtype = DType::Float32;
  int64_t axis = 0;
  /// Otherwise a split with no sizes drops the axis.
  bool keepsAxis = true;

  auto attributes() { return std::tie(way, dtype, axis, keepsAxis); }
  std::string_view name() const;
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// Gives a tensor from the sequence that is its first input.
struct ReadSequence {
  enum class Way : uint8_t {
    At,  ///< The second input is the position.
    Length,
    Concat,
    Stack,
    AtOrWhole,  ///< As `At`, but a tensor in place of the sequence is passed on.
  };

  static constexpr OpTraits kTraits = kContainerTraits;
  Way way = Way::At;
  int64_t axis = 0;

  auto attributes() { return std::tie(way, axis); }
  std::string_view name() const;
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// Of one among many values of this type, whose sizes without a name need not be the same.
Type typeOfElement(const Type& many);

/// Concatenates or stacks at least one tensor.
Tensor joinElements(std::span<const Tensor> elements, int64_t axis, bool stacks);

}  // namespace stridewise
