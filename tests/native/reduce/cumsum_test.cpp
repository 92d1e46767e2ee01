#include "ops/reduce/cumsum.h"

#include <algorithm>

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "support/lines.h"

namespace stridewise::testing {

TEST_CASE("cumsum matches a naive loop", "[cumsum]") {
  Random random(1);
  for (const auto& [shape, axis] : lineLayouts(random)) {
    for (const DType dtype : {DType::Float32, random.pick(kAllDTypes)}) {
      const CumSum op{random.chance(), random.chance(), dtype == DType::Bool || random.chance()};
      const Tensor dense = random.tensor(dtype, shape, 0, 5);
      const Tensor x = random.chance() ? random.relayout(dense) : dense;
      const Tensor exact = mapLines(x, axis, shape[axis], [&](Line line) {
        if (op.reverse) std::ranges::reverse(line);
        double total = 0;
        for (double& value : line) {
          const double before = std::exchange(total, total + value);
          value = op.exclusive ? before : total;
        }
        if (op.reverse) std::ranges::reverse(line);
        return line;
      });
      const Tensor along = Tensor::scalar(static_cast<int64_t>(axis));
      const Tensor actual = evaluate(op, {x, along});
      // By way of int64, integers wrap.
      const Tensor expected = kernels::converted(
          isFloat(dtype) ? exact : kernels::converted(exact, DType::Int64), actual.dtype());
      const double tolerance = dtype == DType::Float64 ? 1e-13 : dtype == DType::Float16 ? 1e-3 : 0;
      INFO(text(x.type(), " along ", axis));
      REQUIRE(difference(actual, expected, tolerance) == "");
      REQUIRE(difference(evaluateInPlace(op, {kernels::copyOf(x), along}), expected, tolerance)
                  .empty());
    }
  }
}

TEST_CASE("cumsum checks its types", "[cumsum]") {
  const Operand x{{DType::UInt8, {Dim::named("n")}}};
  const Operand fed{{DType::Int32, {}}};
  CHECK(inferred(CumSum{}, {x, fed}) == "uint8[n]");
  CHECK(inferred(CumSum{.followsNumpy = true}, {x, fed}) == "uint64[n]");
  CHECK(errorOf([&] { inferred(CumSum{}, {x, {{DType::Int32, {2}}}}); }) ==
        "shape: the axis must have one element, but has shape [2]");
  CHECK(errorOf([&] { inferred(CumSum{}, {fed, fed}); }) ==
        "shape: axis 0 is out of range [0, -1] for rank 0");
}

}  // namespace stridewise::testing
