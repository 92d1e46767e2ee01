#pragma once

#include "kernels/indexing/gather.h"
#include "ops/core/op.h"

// In all of these an index has any integer dtype, counts from the end if it is negative, and is an
// `Index` error if it is out of range.
namespace stridewise {

/// Each element is that of the data at the same coordinate, with `axis` replaced by the index
/// there. Inputs: data and indices, of one rank.
struct GatherElements {
  static constexpr std::string_view kName = "GatherElements";
  int64_t axis = 0;
  /// NumPy's take_along_axis, where the other axes broadcast. Otherwise the result has the shape of
  /// the indices, which on those axes are no larger than the data.
  bool broadcasts = false;

  auto attributes() { return std::tie(axis, broadcasts); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  static bool movesInput(size_t i) { return i == 0; }
};

/// The data with `axis` replaced by the axes of the indices. Inputs: data and indices.
struct Gather {
  static constexpr std::string_view kName = "Gather";
  int64_t axis = 0;

  auto attributes() { return std::tie(axis); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  static bool movesInput(size_t i) { return i == 0; }
};

/// The last axis of the indices holds coordinates into the axes of the data that follow the
/// `batchDims` which the two share. Inputs: data and indices.
struct GatherND {
  static constexpr std::string_view kName = "GatherND";
  int64_t batchDims = 0;

  auto attributes() { return std::tie(batchDims); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  static bool movesInput(size_t i) { return i == 0; }
};

// ScatterElements changes the elements that GatherElements reads, and ScatterND those of GatherND.
kernels::Lookup elementLookup(const Tensor& data, const Tensor& indices, size_t axis);
/// Checks the indices.
kernels::Lookup coordinateLookup(const Tensor& data, const Tensor& indices, size_t batchRank);

}  // namespace stridewise
