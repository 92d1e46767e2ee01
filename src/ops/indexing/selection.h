#pragma once

#include "kernels/indexing/gather.h"
#include "ops/core/operand.h"
#include "shape/index_plan.h"

namespace stridewise {

/// Plans an index into input 0, whose arrays are its literals and the inputs that follow.
std::optional<IndexPlan> planIndexFor(const IndexItems& items, Operands in);

/// The elements of a tensor that an index selects, to read or to write.
class Selection {
 public:
  /// The inputs are those that `planIndexFor` accepted.
  Selection(const IndexItems& items, Inputs in);

  /// A view, or a copy if the index has arrays.
  Tensor read() const;
  /// Either writes every element or throws and writes none.
  void write(const Tensor& value);

 private:
  Extents shape() const;
  bool isOneMask() const;
  /// The axes that the only mask covers, and then the kept ones.
  Tensor maskedRegion() const;
  /// Unchecked for a single integer array, whose indices it uses as they are.
  kernels::Lookup lookup() const;
  Tensor arrayOffsets() const;
  void checkLookup(const kernels::Lookup& lookup) const;

  Tensor x_;
  SmallVector<Tensor, 2> arrays_;
  IndexPlan plan_;
  /// The kept axes, with those of the arrays at position 0.
  Tensor kept_;
};

}  // namespace stridewise
