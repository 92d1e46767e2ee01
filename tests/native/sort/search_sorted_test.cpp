#include "ops/sort/search_sorted.h"

#include <algorithm>
#include <cmath>

#include "kernels/copy/convert.h"
#include "support/lines.h"

namespace stridewise::testing {

TEST_CASE("SearchSorted counts the elements before each value") {
  // Each element stands twice, and there are more values than searches that run together.
  for (const DType dtype : {DType::Int16, DType::Int32, DType::UInt64, DType::Float64}) {
    for (const Index size : {0, 1, 2, 3, 7, 8, 9, 130}) {
      std::vector<double> elements(static_cast<size_t>(size));
      std::vector<double> values(elements.size() + 2);
      for (size_t i = 0; i < elements.size(); ++i) elements[i] = static_cast<double>(i | 1U);
      for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<double>(i);
      const Tensor sorted = kernels::converted(Tensor::of({size}, elements), dtype);
      const Tensor sought = kernels::converted(Tensor::of({size + 2}, values), dtype);
      for (const bool afterEquals : {false, true}) {
        const Tensor found = evaluate(SearchSorted{afterEquals}, {sorted, sought});
        for (size_t i = 0; i < values.size(); ++i) {
          const auto isBefore = [&](double x) {
            return afterEquals ? x <= values[i] : x < values[i];
          };
          CHECK(found.data<int32_t>()[i] == std::ranges::count_if(elements, isBefore));
        }
      }
    }
  }
}

TEST_CASE("SearchSorted takes NaN as the largest value, and any stride") {
  const Tensor descending = Tensor::of<float>({4}, {NAN, NAN, INFINITY, 1});
  const Tensor sorted = descending.view({4}, {-1}, 3);
  const Tensor nan = Tensor::scalar(NAN);
  CHECK(evaluate(SearchSorted{false}, {sorted, nan}).element<int>(0) == 2);
  CHECK(evaluate(SearchSorted{true}, {sorted, nan}).element<int>(0) == 4);
  CHECK(evaluate(SearchSorted{true}, {sorted, Tensor::scalar(INFINITY)}).element<int>(0) == 2);
}

}  // namespace stridewise::testing
