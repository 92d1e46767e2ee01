// An index string is parsed, and used to read and to assign.
#include "harness.h"
#include "kernels/copy/copy.h"
#include "ops/core/eager.h"
#include "ops/indexing/at.h"

namespace stridewise::fuzz {

void exerciseIndex(std::string_view input) {
  const IndexItems items(input);
  for (const Extents& shape : {Extents{}, Extents{5}, Extents{2, 0, 3}, Extents{2, 3, 4, 2}}) {
    const Tensor x = patterned(DType::Int16, shape);
    succeeds([&] {
      const Tensor part = kernels::copyOf(evaluate(At{items}, {x}));
      evaluateAll(Assign{items}, {x, part});
    });
    const Tensor original = patterned(DType::Int16, shape);
    require(std::equal(x.bytes(), x.bytes() + x.size() * x.itemSize(), original.bytes()),
            "x[index] = x[index] changed x");
  }
}

}  // namespace stridewise::fuzz
