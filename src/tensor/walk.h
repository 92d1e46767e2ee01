#pragma once

#include <array>
#include <cstddef>

#include "base/limits.h"
#include "tensor/tensor.h"

namespace stridewise {

/// The N-dimensional loop around a kernel. It visits the same coordinates of several operands,
/// after merging the axes that are evenly spaced in all of them.
///
///     Walk walk(out.shape(), {&out, &in});
///     walk.collapse();
///     const Walk::Axis row = walk.takeInner();
///     walk.forEach([&](const Walk::Pointers& at) { kernel(at[0], at[1], row.stride[1], row.size);
///     });
class Walk {
 public:
  static constexpr size_t kMaxOperands = 8;
  /// A copy of a walk with no more axes than this allocates nothing.
  static constexpr size_t kInlineRank = 6;
  using Pointers = std::array<std::byte*, kMaxOperands>;

  struct Axis {
    Index size = 1;
    std::array<Index, kMaxOperands> stride{};  ///< In elements, for each operand.
  };

  /// Each operand broadcasts to `shape`.
  explicit Walk(const Extents& shape, std::initializer_list<const Tensor*> operands = {});
  void add(const Tensor& operand);

  /// Reorders the axes so that this operand is visited in memory order. Call before `collapse`.
  void orderBy(size_t operand);
  /// Drops axes of size 1 and merges neighbours, keeping the order of the visit.
  void collapse();

  size_t rank() const { return axes_.size(); }
  const Axis& axis(size_t i) const { return axes_[i]; }
  /// The number of positions.
  Index size() const;
  /// Keeps the positions from `begin` up to `end` along an axis.
  void narrow(size_t i, Index begin, Index end);
  /// Removes an axis from the loop, for the kernel to cover.
  Axis take(size_t i);
  /// Takes the innermost axis, or gives one of size 1 when none is left.
  Axis takeInner() { return axes_.empty() ? Axis{} : take(rank() - 1); }

  /// Calls `visit(pointers)` at each position of the remaining axes; never, if the shape is empty.
  template <class Visitor>
  void forEach(const Visitor& visit) const {
    if (isEmpty_) return;
    Pointers at = origin_;
    Position position{};
    do {
      visit(static_cast<const Pointers&>(at));
    } while (step(position, at));
  }

  /// The same for the positions from `begin` up to `end`, which is greater.
  template <class Visitor>
  void forEach(Index begin, Index end, const Visitor& visit) const {
    Position position;
    Pointers at = seek(begin, position);
    do {
      visit(static_cast<const Pointers&>(at));
    } while (++begin < end && step(position, at));
  }

 private:
  using Position = std::array<Index, kMaxRank>;

  void advance(Pointers& at, const Axis& axis, Index steps) const;
  Pointers seek(Index place, Position& position) const;
  bool step(Position& position, Pointers& at) const;

  SmallVector<Axis, kInlineRank> axes_;
  Pointers origin_{};
  std::array<uint8_t, kMaxOperands> itemSizes_{};
  size_t operandCount_ = 0;
  bool isEmpty_ = false;
};

}  // namespace stridewise
