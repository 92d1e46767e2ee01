#include "ops/layout/reshape.h"

#include "kernels/copy/copy.h"
#include "shape/axes.h"

namespace stridewise {
namespace {

std::optional<Dims> requestedSizes(const Operand& shape) {
  if (shape.rank() > 1) requireRank(shape, 1, "the shape");
  if (const Dim count = shape.elementCount(); count.isKnown()) {
    checkRank(static_cast<size_t>(count.value()));
  }
  return shape.symbolicInts("the shape");
}

/// The size that a -1 stands for, beside the `others`.
std::optional<Dim> remainingSize(const Type& x, const Dims& others) {
  if (!x.ranked) return Dim::unknown();
  // Equal sizes cancel first, since a product of sums cannot be divided.
  Dims dividend = x.dims;
  Dims divisor;
  for (const Dim& size : others) {
    if (size.is(0)) return std::nullopt;
    const Dim* match = std::ranges::find(dividend, size);
    if (match == dividend.end()) {
      divisor.push_back(size);
    } else {
      dividend.eraseAt(static_cast<size_t>(match - dividend.begin()));
    }
  }
  const Dim total = product(dividend);
  const Dim part = product(divisor);
  if (std::optional<Dim> quotient = exactDiv(total, part)) return quotient;
  if (!part.isKnown()) return Dim::unknown();
  return total.isKnown() ? std::nullopt : std::optional(floorDiv(total, part.value()));
}

}  // namespace

Types Reshape::infer(Operands in) const {
  const Type& x = in[0];
  const std::optional<Dims> requested = requestedSizes(in[1]);
  if (!requested) return {Type::unranked(x.dtype)};
  const auto refuse = [&](const char* reason) {
    fail(ErrorCode::Shape, "cannot reshape ", x, " to ", *requested, ": ", reason);
  };

  Type result{x.dtype, {}};
  std::optional<size_t> wildcard;
  for (size_t axis = 0; axis < requested->size(); ++axis) {
    Dim size = (*requested)[axis];
    if (size.is(-1)) {
      if (wildcard) refuse("only one size may be -1");
      wildcard = axis;
      continue;
    }
    if (size.bounds().max < 0) refuse("a size is negative");
    if (size.bounds().min < 0) {
      size = Dim::unknown();
    } else if (zeroCopiesSize && (!x.ranked || axis < x.rank())) {
      size = nonZeroOr(size, x.ranked ? x.dims[axis] : Dim::unknown());
    } else if (zeroCopiesSize && size.is(0)) {
      refuse("a 0 has no axis to copy");
    }
    result.dims.push_back(std::move(size));
  }

  if (wildcard) {
    const std::optional<Dim> size = remainingSize(x, result.dims);
    if (!size) refuse("no size fits in place of -1");
    result.dims.insertAt(*wildcard, size.value_or(0));
  } else if (!mergeDim(x.elementCount(), result.elementCount())) {
    refuse("the counts of elements differ");
  }
  return {result};
}

void Reshape::run(Inputs in, Outputs& out) { out.set(0, reshaped(in[0], out.shape())); }

bool Reshape::isIdentity(Operands in, const Type& out) {
  const std::optional<Dims> sizes = requestedSizes(in[1]);
  if (!sizes || in[0] != out || sizes->size() != out.rank()) return false;
  // Any other size is a claim about x that only a run can check.
  for (size_t axis = 0; axis < out.rank(); ++axis) {
    const Dim& size = (*sizes)[axis];
    if (size != out.dims[axis] && !size.is(-1) && !size.is(1)) return false;
  }
  return true;
}

Tensor reshaped(const Tensor& x, const Extents& shape) {
  if (std::optional<Tensor> view = x.reshapedView(shape)) return std::move(*view);
  return reshaped(kernels::copyOf(x), shape);
}

Permutation Transpose::order(size_t rank) const {
  if (perm) {
    if (perm->size() != rank) {
      fail(ErrorCode::Shape, "the permutation ", *perm, " does not fit rank ", rank);
    }
    return normalizeDistinctAxes(*perm, rank);
  }
  Permutation reversed;
  for (size_t axis = rank; axis-- > 0;) reversed.push_back(axis);
  return reversed;
}

Types Transpose::infer(Operands in) const {
  if (!in[0].ranked && !perm) return {in[0]};
  const Type x = in[0].ranked || !perm ? Type(in[0]) : Type::ofRank(in[0].dtype, perm->size());
  Type result{x.dtype, {}};
  for (const size_t axis : order(x.rank())) result.dims.push_back(x.dims[axis]);
  return {result};
}

void Transpose::run(Inputs in, Outputs& out) const {
  out.set(0, in[0].permuted(order(in[0].rank())));
}

bool Transpose::isIdentity(Operands in, const Type& /*out*/) const {
  return in[0].ranked && std::ranges::is_sorted(order(in[0].rank()));
}

Types Expand::infer(Operands in) const {
  const Type& x = in[0];
  const std::optional<Dims> sizes = requestedSizes(in[1]);
  if (!sizes) return {Type::unranked(x.dtype)};
  Type target{x.dtype, *sizes};
  target.checkLimits();
  for (Dim& size : target.dims) {
    if (size.bounds().min < 0) size = Dim::unknown();
  }
  if (bidirectional) return {broadcastShapes(x, target)};
  checkBroadcastsTo(x, target);
  return {target};
}

}  // namespace stridewise
