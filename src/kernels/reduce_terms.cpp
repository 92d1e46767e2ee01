#include "kernels/reduce_terms.h"

#include "kernels/exp_float64.h"

namespace stridewise::kernels {
namespace {

template <class T, class Function>
void mapCentered(const Plane& to, const Plane& from, Centers centers, Function function) {
  const Tag<T> d;
  const auto* const values = reinterpret_cast<const T*>(centers.values);
  const bool perColumn = values != nullptr && !centers.perRow;
  const Index width = from.inner.size;
  for (Index row = 0; row < from.outer.size; ++row) {
    const T* const source = from.row<T>(row);
    T* const target = to.row<T>(row);
    auto center = hn::Set(d, values != nullptr && centers.perRow ? values[row] : 0);
    Index i = 0;
    for (; i + kLanes<T> <= width; i += kLanes<T>) {
      if (perColumn) center = hn::LoadU(d, values + i);
      hn::StoreU(function(hn::Sub(hn::LoadU(d, source + i), center)), d, target + i);
    }
    if (i == width) continue;
    if (perColumn) center = hn::LoadN(d, values + i, width - i);
    hn::StoreN(function(hn::Sub(hn::LoadN(d, source + i, width - i), center)), d, target + i,
               width - i);
  }
}

template <class T>
void computeTermsOf(Term term, const Plane& to, const Plane& from, Centers centers) {
  if (term == Term::Abs) {
    mapCentered<T>(to, from, centers, [](Vec<T> v) { return hn::Abs(v); });
  } else if constexpr (std::is_floating_point_v<T>) {
    if (term == Term::Exp) {
      mapCentered<T>(to, from, centers, [](Vec<T> v) { return expNonPositive(v); });
    } else {
      mapCentered<T>(to, from, centers, [](Vec<T> v) { return v; });
    }
  }
}

}  // namespace

void computeTerms(Term term, DType dtype, const Plane& to, const Plane& from, Centers centers) {
  if (dtype == DType::Float32) {
    computeTermsOf<float>(term, to, from, centers);
  } else if (dtype == DType::Float64) {
    computeTermsOf<double>(term, to, from, centers);
  } else {
    computeTermsOf<int64_t>(term, to, from, centers);
  }
}

}  // namespace stridewise::kernels
