#include "ops/layout/shared_layout.h"

#include <cstdlib>

namespace stridewise {
namespace {

/// Whether no stride grows from one axis to the next, among those that tell.
bool stridesDescend(const Tensor& x) {
  Index previous = kMaxElements;
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    const Index spacing = x.dim(axis) > 1 ? std::abs(x.stride(axis)) : 0;
    if (spacing > previous) return false;
    if (spacing != 0) previous = spacing;
  }
  return true;
}

}  // namespace

Permutation channelsLastOrder(size_t rank) {
  Permutation order{0};
  for (size_t axis = 2; axis < rank; ++axis) order.push_back(axis);
  order.push_back(1);
  return order;
}

const Tensor& allocateInSharedLayout(Inputs in, size_t count, Outputs& out) {
  if (!out.allowsAnyLayout()) return out.allocate();
  const Extents shape = out.shape();
  if (shape.size() < 3 || shape.size() != in[0].rank()) return out.allocate();
  const Permutation order = channelsLastOrder(shape.size());

  bool allRowMajor = true;
  for (size_t i = 0; i < count; ++i) {
    if (!stridesDescend(in[i].permuted(order))) return out.allocate();
    allRowMajor = allRowMajor && stridesDescend(in[i]);
  }
  return allRowMajor ? out.allocate() : out.set(0, Tensor::empty(out.dtype(), shape, order));
}

}  // namespace stridewise
