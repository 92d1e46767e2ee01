#include "kernels/sort/search.h"

#include <algorithm>
#include <cmath>

namespace stridewise::kernels {
namespace {

/// Searches that advance together, so that their loads overlap.
constexpr Index kSearchesAtOnce = 64;

template <class T>
void searchTogether(int32_t* positions, const T* sorted, Index size, Index stride, const T* values,
                    Index count, bool afterEquals) {
  std::fill_n(positions, count, 0);
  // Each answer lies within `left` of its position. There is no branch to mispredict.
  for (Index left = size; left > 0; left /= 2) {
    const Index step = left - left / 2;
#pragma GCC unroll 1
    for (Index i = 0; i < count; ++i) {
      const T element = sorted[(positions[i] + step - 1) * stride];
      const T value = values[i];
      const bool isNaN = std::isnan(value);
      const bool meetsNumber = !std::isnan(element);
      const bool isAbove = (element < value) | ((element == value) & afterEquals) |
                           (isNaN & (meetsNumber | afterEquals));
      positions[i] += static_cast<int32_t>(step) & -static_cast<int32_t>(isAbove);
    }
  }
}

}  // namespace

void searchSorted(const Tensor& positions, const Tensor& sorted, const Tensor& values,
                  bool afterEquals) {
  const auto search = [&]<class T>(const T* elements) {
    for (Index done = 0, count = 0; done < values.size(); done += count) {
      count = std::min(kSearchesAtOnce, values.size() - done);
      searchTogether(positions.data<int32_t>() + done, elements, sorted.size(), sorted.stride(0),
                     values.data<T>() + done, count, afterEquals);
    }
  };
  switch (sorted.dtype()) {
    case DType::Int32:
      return search(sorted.data<int32_t>());
    case DType::Int64:
      return search(sorted.data<int64_t>());
    case DType::UInt64:
      return search(sorted.data<uint64_t>());
    case DType::Float32:
      return search(sorted.data<float>());
    default:
      return search(sorted.data<double>());
  }
}

}  // namespace stridewise::kernels
