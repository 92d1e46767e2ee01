#include "tensor/walk.h"

#include <cstdlib>

namespace stridewise {

Walk::Walk(const Extents& shape, std::initializer_list<const Tensor*> operands) {
  checkRank(shape.size());
  for (const Index size : shape) {
    axes_.push_back({.size = size});
    isEmpty_ = isEmpty_ || size == 0;
  }
  for (const Tensor* operand : operands) add(*operand);
}

void Walk::add(const Tensor& operand) {
  const size_t added = rank() - operand.rank();
  for (size_t axis = 0; axis < operand.rank(); ++axis) {
    if (operand.dim(axis) != 1) axes_[added + axis].stride[operandCount_] = operand.stride(axis);
  }
  origin_[operandCount_] = operand.bytes();
  itemSizes_[operandCount_++] = static_cast<uint8_t>(operand.itemSize());
}

void Walk::orderBy(size_t operand) {
  const auto spacing = [&](size_t axis) { return std::abs(axes_[axis].stride[operand]); };
  for (size_t next = 1; next < rank(); ++next) {
    for (size_t i = next; i > 0 && spacing(i - 1) < spacing(i); --i) {
      std::swap(axes_[i - 1], axes_[i]);
    }
  }
}

void Walk::collapse() {
  if (isEmpty_) return;
  const auto continues = [&](const Axis& outer, const Axis& inner) {
    for (size_t i = 0; i < operandCount_; ++i) {
      if (outer.stride[i] != int64_t{inner.stride[i]} * inner.size) return false;
    }
    return true;
  };
  size_t kept = 0;
  for (Axis inner : axes_) {
    if (inner.size == 1) continue;
    if (kept > 0 && continues(axes_[kept - 1], inner)) inner.size *= axes_[--kept].size;
    axes_[kept++] = inner;
  }
  while (rank() > kept) axes_.pop_back();
}

Walk::Axis Walk::take(size_t i) {
  const Axis taken = axes_[i];
  axes_.eraseAt(i);
  return taken;
}

Index Walk::size() const {
  Index count = isEmpty_ ? 0 : 1;
  for (const Axis& axis : axes_) count *= axis.size;
  return count;
}

void Walk::narrow(size_t i, Index begin, Index end) {
  advance(origin_, axes_[i], begin);
  axes_[i].size = end - begin;
}

[[gnu::always_inline]] inline void Walk::advance(Pointers& at, const Axis& axis,
                                                 Index steps) const {
  for (size_t operand = 0; operand < operandCount_; ++operand) {
    at[operand] = advanceBytes(at[operand], steps * axis.stride[operand], itemSizes_[operand]);
  }
}

Walk::Pointers Walk::seek(Index place, Position& position) const {
  Pointers at = origin_;
  for (size_t i = rank(); i-- > 0; place /= axes_[i].size) {
    position[i] = place % axes_[i].size;
    advance(at, axes_[i], position[i]);
  }
  return at;
}

bool Walk::step(Position& position, Pointers& at) const {
  for (size_t i = rank(); i-- > 0;) {
    const Axis& axis = axes_[i];
    const bool wraps = ++position[i] == axis.size;
    advance(at, axis, wraps ? 1 - axis.size : 1);
    if (!wraps) return true;
    position[i] = 0;
  }
  return false;
}

}  // namespace stridewise
