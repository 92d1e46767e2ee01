#include "ops/indexing/scatter.h"

#include "kernels/copy/copy.h"
#include "ops/indexing/gather.h"
#include "ops/indexing/indices.h"
#include "shape/axes.h"

namespace stridewise {
namespace {

void requireUpdatesFor(const Type& gathered, const Type& updates) {
  requireDType(updates, gathered.dtype, "the updates");
  try {
    mergeShapes(gathered, updates);
  } catch (const Error& error) {
    fail(error.code(), "the updates do not fit the indices: ", std::string_view(error.what()));
  }
}

const Tensor& startFromData(Inputs in, Outputs& out) {
  if (out.mayOverwrite(in, 0) && (out.allowsAnyLayout() || in[0].isContiguous())) {
    return out.set(0, in[0]);
  }
  return out.set(0, kernels::copyOf(in[0]));
}

}  // namespace

Types ScatterElements::infer(Operands in) const {
  const Type gathered = GatherElements{.axis = axis}.infer(in).front();
  const Type& updates = in[2];
  const bool mayBeScalar = updates.rank() == 0;
  requireUpdatesFor(gathered, mayBeScalar ? gathered.withDType(updates.dtype) : updates);
  if (in[0].ranked || !gathered.ranked) return {in[0]};
  return {Type::ofRank(gathered.dtype, gathered.rank())};
}

void ScatterElements::run(Inputs in, Outputs& out) const {
  const Tensor& indices = in[1];
  const size_t along = normalizeAxis(axis, indices.rank());
  checkIndices(indices, along, in[0].dim(along));
  kernels::scatter(elementLookup(startFromData(in, out), indices, along),
                   in[2].broadcastTo(indices.shape()), mode);
}

Types ScatterND::infer(Operands in) {
  requireUpdatesFor(GatherND{}.infer(in).front(), in[2]);
  return {in[0]};
}

void ScatterND::run(Inputs in, Outputs& out) const {
  kernels::scatter(coordinateLookup(startFromData(in, out), in[1], 0), in[2], mode);
}

}  // namespace stridewise
