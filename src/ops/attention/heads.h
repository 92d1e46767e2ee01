#pragma once

#include "ops/core/op.h"

// The layout that the operators of this family work in: [batch, heads, positions, depth].
namespace stridewise {

/// Views [batch, positions, heads × depth] as heads. With several counts, the heads are dealt to
/// that many outputs.
struct SplitHeads {
  static constexpr std::string_view kName = "SplitHeads";
  Ints counts;

  auto attributes() { return std::tie(counts); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// The reverse.
struct MergeHeads {
  static constexpr std::string_view kName = "MergeHeads";

  static Types infer(Operands in);
  static void run(Inputs in, Outputs& out);
};

/// `type` with rank 4. Throws if it has another.
Type ofHeads(const Type& type, std::string_view role);

/// The keys or values as if each head were repeated for the queries that it serves.
Type withHeadsOf(const Type& queries, const Type& given, std::string_view role);

float* headRow(const Tensor& x, Index item, Index head, Index position);

/// Throws unless it is float16 or float32.
void requireNarrowFloat(const Type& type);

/// `x` with its last axis broadcast to `length`.
Tensor withRowLength(const Tensor& x, Index length);

/// `x` in `dtype`, with a contiguous last axis.
Tensor contiguousRows(const Tensor& x, DType dtype);

}  // namespace stridewise
