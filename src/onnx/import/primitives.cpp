#include "onnx/import/primitives.h"

#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/select.h"
#include "ops/indexing/gather.h"
#include "ops/layout/range.h"
#include "ops/layout/slice.h"
#include "ops/layout/squeeze.h"
#include "ops/reduce/reduce.h"

namespace stridewise::onnx::prim {

Wire unary(UnaryKind kind, Wire x) { return (*x.expander)(Unary{kind}, {x}); }

Wire binary(BinaryKind kind, Wire a, Wire b) { return (*a.expander)(Binary{kind}, {a, b}); }

Wire binary(BinaryKind kind, Wire a, double b) { return binary(kind, a, a.expander->number(b)); }

Wire where(Wire condition, Wire a, Wire b) { return (*a.expander)(Where{}, {condition, a, b}); }

Wire where(Wire condition, Wire a, double b) {
  return where(condition, a, filled(a.expander->ints({}), b, a));
}

Wire reduce(Reduction reduction, Wire x, const Ints& axes, bool keepDims) {
  return (*x.expander)(Reduce{reduction, keepDims}, {x, x.expander->ints(axes)});
}

Wire unsqueeze(Wire x, const Ints& axes) {
  return (*x.expander)(Unsqueeze{}, {x, x.expander->ints(axes)});
}

Wire squeeze(Wire x, const Ints& axes) {
  return (*x.expander)(Squeeze{}, {x, x.expander->ints(axes)});
}

Wire expand(Wire x, Wire shape) { return (*x.expander)(Expand{}, {x, shape}); }

Wire slice(Wire x, int64_t axis, int64_t start, int64_t end) {
  Expander& e = *x.expander;
  return e(Slice{}, {x, e.ints({start}), e.ints({end}), e.ints({axis})});
}

Wire pick(Wire x, int64_t axis, int64_t position) {
  return (*x.expander)(Gather{axis}, {x, x.expander->constant(Tensor::scalar(position))});
}

Wire reshape(Wire x, std::initializer_list<Wire> sizes) {
  return x.expander->reshape(x, x.expander->join(sizes));
}

Wire along(Wire x, size_t axis, size_t rank) {
  Ints sizes(rank, 1);
  sizes[axis] = -1;
  return x.expander->reshape(x, x.expander->ints(sizes));
}

Wire range(Wire count) {
  Expander& e = *count.expander;
  return e(Range{}, {e.ints({0}), count, e.ints({1})});
}

Wire filled(Wire shape, double value, Wire like) {
  Expander& e = *like.expander;
  return expand(e.castLike(e.constant(Tensor::scalar(value)), like), shape);
}

Wire volume(Wire x, size_t first, size_t end) {
  Wire product = x.expander->ints({1});
  for (const int64_t axis : axesBetween(first, end))
    product = product * x.expander->length(x, axis);
  return product;
}

Ints axesBetween(size_t first, size_t end) {
  Ints axes;
  for (size_t axis = first; axis < end; ++axis) axes.push_back(static_cast<int64_t>(axis));
  return axes;
}

size_t requireRank(Wire x, size_t least, size_t most, std::string_view role) {
  const size_t rank = x.expander->rank(x);
  if (rank >= least && rank <= most) return rank;
  fail(ErrorCode::Shape, role, " must have rank ", least, least == most ? "" : text(" to ", most),
       ", not ", x.expander->type(x));
}

size_t requireChannels(Wire x) {
  const Type type = x.expander->type(x);
  requireFloat(type, "the input");
  if (x.expander->rank(x) >= 2) return type.rank();
  fail(ErrorCode::Shape, "the input must have a channel axis, but has shape ", type.dims);
}

}  // namespace stridewise::onnx::prim
