#include <catch2/generators/catch_generators.hpp>

#include "ops/elementwise/elementwise.h"
#include "ops/reduce/reduce.h"
#include "support/graphs.h"

namespace stridewise::testing {
namespace {

struct Formula : Sketch {
  /// Traced graphs and ONNX files divide and raise integers differently, so each has its own kinds.
  explicit Formula(bool isFromOnnx)
      : divide(isFromOnnx ? BinaryKind::TruncDiv : BinaryKind::Div),
        raise(isFromOnnx ? BinaryKind::TruncPow : BinaryKind::Pow) {}

  BinaryKind divide;
  BinaryKind raise;
  ValueId x = input({Dim::named("n"), 19});

  ValueId plus(ValueId a, ValueId b) { return (*this)(Binary{BinaryKind::Add}, {a, b}); }
  ValueId times(ValueId a, ValueId b) { return (*this)(Binary{BinaryKind::Mul}, {a, b}); }
  ValueId over(ValueId a, ValueId b) { return (*this)(Binary{divide}, {a, b}); }
  ValueId power(ValueId a, double b) { return (*this)(Binary{raise}, {a, number(b)}); }
  ValueId onePlus(UnaryKind kind, ValueId a) { return plus(number(1), (*this)(Unary{kind}, {a})); }

  ValueId normalized(int64_t axis) {
    const auto mean = [&](ValueId a) {
      return (*this)(Reduce{Reduction::Mean, true}, {a, ints({axis})});
    };
    const ValueId centred = (*this)(Binary{BinaryKind::Sub}, {x, mean(x)});
    return over(centred,
                (*this)(Unary{UnaryKind::Sqrt}, {plus(mean(power(centred, 2)), number(1e-3))}));
  }

  /// The operators that are left, once the results are seen to be unchanged.
  std::string fused(const ValueIds& outputs) {
    const Tensor feed = Random(3).tensor(DType::Float32, {7, 19}, -4, 4);
    CHECK(optimizationChanges(program(outputs), {feed}, 2e-6) == "");
    return opsOf(graph(outputs));
  }
};

}  // namespace

TEST_CASE("GELU is recognised however its factors are ordered", "[graph][passes]") {
  Formula f(GENERATE(false, true));
  const ValueId gate = f.onePlus(UnaryKind::Erf, f.over(f.x, f.number(1.4142135381698608)));
  CHECK(f.fused({f.times(f.times(f.x, gate), f.number(0.5))}) == "Gelu");
  CHECK(f.fused({f.times(gate, f.times(f.number(0.5), f.x))}) == "Gelu");
  CHECK(f.fused({f.times(f.times(f.x, gate), f.number(0.51))}) == "Div Erf Add Mul Mul");

  const auto tanhForm = [&](ValueId cubeTerm) {
    const ValueId argument = f.times(f.number(0.7978845834732056), f.plus(f.x, cubeTerm));
    return f.times(f.x, f.times(f.number(0.5), f.onePlus(UnaryKind::Tanh, argument)));
  };
  CHECK(f.fused({tanhForm(f.times(f.power(f.x, 3), f.number(0.044715)))}) == "Gelu");
  CHECK(f.fused({tanhForm(f.times(f.x, f.times(f.x, f.times(f.number(0.044715), f.x))))}) ==
        "Gelu");
  CHECK(f.fused({tanhForm(f.times(f.power(f.x, 2), f.number(0.044715)))}).find("Gelu") ==
        std::string::npos);
}

TEST_CASE("layer normalisation is recognised with its scale and bias", "[graph][passes]") {
  Formula f(GENERATE(false, true));
  Random random(4);
  const ValueId scale = f.constant(random.tensor(DType::Float32, {19}, -2, 2));
  const ValueId bias = f.constant(random.tensor(DType::Float32, {19}, -2, 2));
  const ValueId plain = f.normalized(-1);
  CHECK(f.fused({f.plus(bias, f.times(plain, scale))}) == "LayerNormalization");
  CHECK(f.fused({f.times(f.plus(plain, bias), scale)}) == "LayerNormalization Mul");
  CHECK(f.fused({plain, f.times(plain, scale)}) == "LayerNormalization Mul");
  CHECK(f.fused({f.normalized(0)}) == "ReduceMean Sub Pow ReduceMean Add Sqrt Div");
}

}  // namespace stridewise::testing
