#pragma once

#include "kernels/reduce/reduce_terms.h"
#include "kernels/reduce/reducers.h"

namespace stridewise::kernels {

/// One sweep over the elements that belong to a tile of outputs.
struct Pass {
  const Reducer& reducer;
  Term term = Term::Itself;
  /// In the reducer's input dtype, one for each output.
  const std::byte* centers = nullptr;
  /// Whether only zero or non-zero counts.
  bool readsTruth = false;
  /// What joins the totals of several pieces.
  Reduction join = Reduction::Sum;
};

/// Feeds the reduced axes of a tensor to a `Reducer`. It chooses between the loop along rows and
/// the one down columns, and passes what they cannot read in place through a small scratch.
class TileReducer {
 public:
  /// With `keepsOrder`, positions count through the reduced axes in row-major order.
  TileReducer(const Tensor& x, AxisSet axes, bool keepsOrder);

  /// The reduced axis that the kernels cover.
  Run run() const { return reduced_; }

  /// Leaves in `totals` the results for the `kept` outputs whose elements start at `origin`. It
  /// reduces `pieces` pieces apart, which threads may share. Allocates nothing.
  void reduce(Totals& totals, const Pass& pass, std::byte* origin, Run kept, Index pieces) const;

  static constexpr Index kMaxPieces = 8;

 private:
  /// Piece number `piece` of `pieces`.
  void reducePiece(Totals& totals, const Pass& pass, std::byte* origin, Run kept, Index piece,
                   Index pieces) const;
  /// `plane` has the outputs on its outer axis.
  void addFolded(Totals& totals, const Pass& pass, const Plane& plane, Index rowsPerFold) const;
  void addPlane(Totals& totals, const Pass& pass, const Plane& plane, Index position) const;
  Plane prepare(const Pass& pass, const Plane& block, bool needsCopy, Centers centers,
                std::byte* scratch) const;

  const Tensor& x_;
  Walk otherAxes_;
  Run reduced_;
  Index positionStep_ = 1;
  bool keepsOrder_;
};

}  // namespace stridewise::kernels
