#include <cstdio>

#include "ops/core/eager.h"
#include "ops/reduce/reduce.h"

int main() {
  using namespace stridewise;
  const Tensor x = Tensor::of<float>({2, 3}, {3, 8, 1, 6, 9, 2});
  const Tensor sums = evaluate(Reduce{Reduction::Sum}, {x, Tensor::ofInts({1})});
  std::printf("%g %g\n", sums.element<double>(0), sums.element<double>(1));
}
