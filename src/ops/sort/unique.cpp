#include "ops/sort/unique.h"

#include <numeric>

#include "kernels/copy/convert.h"
#include "ops/core/eager.h"
#include "ops/elementwise/elementwise.h"
#include "ops/indexing/gather.h"
#include "ops/layout/reshape.h"
#include "ops/reduce/reduce.h"
#include "ops/sort/sort.h"
#include "shape/axes.h"

namespace stridewise {
namespace {

Tensor takenRows(const Tensor& x, const Tensor& positions) {
  return evaluate(Gather{}, {x, positions});
}

Tensor sortingOrder(const Tensor& vector) {
  return evaluate(Sort{.givesPositions = true}, {vector});
}

/// A matrix with a row for each slice along `axis`.
Tensor slicesAsRows(const Tensor& x, size_t axis) {
  Permutation order{axis};
  for (size_t other = 0; other < x.rank(); ++other) {
    if (other != axis) order.push_back(other);
  }
  return reshaped(x.permuted(order), {x.dim(axis), x.size() / std::max<Index>(x.dim(axis), 1)});
}

/// By a stable sort on each column, from the last to the first.
Tensor lexicalOrder(const Tensor& rows) {
  Tensor order = Tensor::empty(DType::Int32, {rows.dim(0)});
  std::iota(order.data<int32_t>(), order.data<int32_t>() + order.size(), 0);
  for (Index column = rows.dim(1); column-- > 0;) {
    const Tensor keys = reshaped(rows.narrowed(1, column, 1), {rows.dim(0)});
    order = takenRows(order, sortingOrder(takenRows(keys, order)));
  }
  return order;
}

/// For each row but the first, whether it differs from the one before.
Tensor changesBetweenRows(const Tensor& rows) {
  const Index count = std::max<Index>(rows.dim(0) - 1, 0);
  const Tensor before = rows.narrowed(0, 0, count);
  const Tensor after = rows.narrowed(0, rows.dim(0) - count, count);
  const auto apply = [](BinaryKind kind, const Tensor& a, const Tensor& b) {
    return evaluate(Binary{kind}, {a, b});
  };
  const Tensor hasNumber = apply(BinaryKind::Or, apply(BinaryKind::Equal, before, before),
                                 apply(BinaryKind::Equal, after, after));
  const Tensor differs =
      apply(BinaryKind::And, apply(BinaryKind::NotEqual, before, after), hasNumber);
  return evaluate(Reduce{Reduction::Any}, {differs, Tensor::ofInts({1})});
}

}  // namespace

Types Unique::infer(Operands in) const {
  if (positions != DType::Int32) requireDType({positions, {}}, DType::Int64, "the positions");
  Type values = axis ? Type(in[0]) : Type{in[0].dtype, {in[0].elementCount()}};
  Dim length = Dim::unknown();
  Dim count = Dim::unknown();
  if (values.ranked) {
    Dim& size = values.dims[normalizeAxis(axis.value_or(0), values.rank())];
    length = size;
    size = count = Dim::bounded(std::min<int64_t>(length.bounds().min, 1),
                                std::min(length.bounds().max, kMaxElements));
  }
  return {values, {positions, {count}}, {positions, {length}}, {positions, {count}}};
}

void Unique::run(Inputs in, Outputs& out) const {
  const Tensor x = axis ? in[0] : reshaped(in[0], {in[0].size()});
  const Tensor rows = slicesAsRows(x, normalizeAxis(axis.value_or(0), x.rank()));
  const Tensor order = lexicalOrder(rows);
  const Tensor changes = changesBetweenRows(takenRows(rows, order));

  Tensor firsts = Tensor::empty(DType::Int32, order.shape());
  Tensor inverse = Tensor::empty(DType::Int32, order.shape());
  Tensor counts = Tensor::zeros(DType::Int32, order.shape());
  Index found = 0;
  for (Index i = 0; i < order.size(); ++i) {
    const int32_t row = order.data<int32_t>()[i];
    if (i == 0 || changes.data<uint8_t>()[i - 1] != 0) firsts.data<int32_t>()[found++] = row;
    inverse.data<int32_t>()[row] = static_cast<int32_t>(found - 1);
    ++counts.data<int32_t>()[found - 1];
  }
  firsts = firsts.narrowed(0, 0, found);
  counts = counts.narrowed(0, 0, found);
  if (!sorted) {
    const Tensor byOccurrence = sortingOrder(firsts);
    firsts = takenRows(firsts, byOccurrence);
    counts = takenRows(counts, byOccurrence);
    inverse = takenRows(sortingOrder(byOccurrence), inverse);
  }
  out.set(0, evaluate(Gather{axis.value_or(0)}, {x, firsts}));
  size_t output = 0;
  for (const Tensor* list : {&firsts, &inverse, &counts}) {
    kernels::convertInto(out.set(++output, Tensor::empty(positions, list->shape())), *list);
  }
}

}  // namespace stridewise
