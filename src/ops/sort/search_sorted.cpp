#include "ops/sort/search_sorted.h"

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "kernels/sort/search.h"

namespace stridewise {
namespace {

/// The first of the kernel's dtypes that holds both exactly, or as nearly as any does.
DType searchDType(DType a, DType b) {
  const auto fitsFloat32 = [](DType dtype) {
    return itemSize(dtype) < 4 || dtype == DType::Float32;
  };
  if (fitsFloat32(a) && fitsFloat32(b)) return DType::Float32;
  const DType common = promote(a, b);
  if (isFloat(common)) return DType::Float64;
  return common == DType::UInt32 ? DType::Int64 : common;
}

}  // namespace

Types SearchSorted::infer(Operands in) {
  requireRank(in[0], 1, "the sorted elements");
  return {in[1].withDType(DType::Int32)};
}

void SearchSorted::run(Inputs in, Outputs& out) const {
  const DType dtype = searchDType(in[0].dtype(), in[1].dtype());
  kernels::searchSorted(out.allocate(), kernels::converted(in[0], dtype),
                        kernels::contiguous(kernels::converted(in[1], dtype)), afterEquals);
}

}  // namespace stridewise
