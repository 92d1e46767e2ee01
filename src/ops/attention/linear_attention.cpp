#include "ops/attention/linear_attention.h"

#include <cmath>

#include "kernels/attention/linear_attention.h"
#include "kernels/copy/convert.h"
#include "ops/attention/heads.h"
#include "parallel/parallel.h"

namespace stridewise {

Types LinearAttention::infer(Operands in) {
  Type queries = ofHeads(in[kQueries], "the queries");
  requireNarrowFloat(queries);
  const Type keys = ofHeads(in[kKeys], "the keys");
  mergeShapes(queries, withHeadsOf(queries, keys, "the keys"));
  Type rows = keys;
  rows.dims[3] = 1;
  if (in.has(kDecay)) checkBroadcastsTo(in[kDecay], keys);
  if (in.has(kRate)) checkBroadcastsTo(in[kRate], rows);
  queries.dims[3] = rows.dims[3] = ofHeads(in[kValues], "the values").dims[3];
  mergeShapes(rows, in[kValues]);
  rows.dims[2] = keys.dims[3];
  return {queries, in.has(kState) ? mergeShapes(in[kState], rows) : rows};
}

void LinearAttention::run(Inputs in, Outputs& out) const {
  const Tensor result = Tensor::empty(DType::Float32, out.shape(), {0, 2, 1, 3});
  const Tensor state = Tensor::zeros(DType::Float32, out.shape(1));
  if (in.has(kState)) kernels::convertInto(state, in[kState]);
  std::array<Tensor, kRate + 1> given;
  for (size_t i = 0; i < in.size(); ++i) {
    if (i == kState || !in.has(i)) continue;
    given[i] = contiguousRows(in[i], DType::Float32);
    if (i >= kDecay) given[i] = given[i].broadcastTo(in[kKeys].shape());
  }
  const Index heads = state.dim(1);
  const Index depth = state.dim(2);
  const Index columns = state.dim(3);
  const float factor = scale != 0 ? scale : 1 / std::sqrt(static_cast<float>(depth));
  const int64_t cost = int64_t{result.dim(2)} * depth * columns * 4;
  parallelFor(result.size() > 0 ? state.dim(0) * heads : 0, cost, [&](Index begin, Index end, int) {
    const Index group = result.dim(1) / heads;
    for (Index i = begin; i < end; ++i) {
      const kernels::LinearMemory memory{state.data<float>() + i * depth * columns, depth, columns};
      const Index head = i % heads;
      for (Index position = 0; position < result.dim(2); ++position) {
        const auto row = [&](const Tensor& x, Index of) {
          return headRow(x, i / heads, of, position);
        };
        const float* const key = row(given[kKeys], head);
        const float* value = row(given[kValues], head);
        if (given[kDecay]) memory.decay(row(given[kDecay], head), given[kDecay].stride(3));
        if (given[kRate] && depth > 0) {
          // The first result of the group is not written yet, and so is free as scratch.
          float* const lack = row(result, head * group);
          const float rate = *row(given[kRate], head);
          memory.read(key, -rate, lack);
          kernels::LinearMemory{lack, 1, columns}.write(&rate, std::exchange(value, lack));
        }
        memory.write(key, value);
        for (Index reader = head * group; reader < (head + 1) * group; ++reader) {
          memory.read(row(given[kQueries], reader), factor, row(result, reader));
        }
      }
    }
  });
  out.set(0, kernels::converted(result, out.dtype()));
  out.set(1, kernels::converted(state, out.dtype(1)));
}

}  // namespace stridewise
