#include "ops/matmul/einsum.h"

#include "support/testing.h"

namespace stridewise::testing {
namespace {

TEST_CASE("Einsum agrees with a loop over all labels", "[einsum]") {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const Extents sizes = random.shape(4, trial % 20 == 0 ? 0 : 1, 3);
    const DType dtype = random.pick(std::array{DType::Float32, DType::Int16, DType::Float64});
    const auto along = [](const std::string& labels, const Extents& values) {
      Extents chosen;
      for (const char label : labels) chosen.push_back(values[static_cast<size_t>(label - 'a')]);
      return chosen;
    };
    std::vector<std::string> terms(static_cast<size_t>(random.between(1, 4)));
    std::vector<Tensor> operands;
    std::string left;
    for (std::string& term : terms) {
      for (Index rank = random.between(0, 3); rank > 0; --rank)
        term += static_cast<char>('a' + random.between(0, 3));
      left += (operands.empty() ? "" : ",") + term;
      const Extents shape = along(term, sizes);
      operands.push_back(random.relayout(
          tensorOf(dtype, shape, valuesOf(random.tensor(DType::Int8, shape, -2, 2)))));
    }
    std::string output;
    Extents space = sizes;
    for (const size_t i : random.permutation(4)) {
      const auto label = static_cast<char>('a' + i);
      if (left.find(label) == std::string::npos) {
        space[i] = 1;
      } else if (random.chance()) {
        output += label;
      }
    }
    const Extents shape = along(output, sizes);
    std::vector<double> expected = valuesOf(Tensor::zeros(dtype, shape));
    forEachCoordinate(space, [&](const Extents& at) {
      double product = 1;
      for (size_t i = 0; i < terms.size(); ++i) {
        product *=
            operands[i].element<double>(positionOf(operands[i].shape(), along(terms[i], at)));
      }
      expected[static_cast<size_t>(positionOf(shape, along(output, at)))] += product;
    });
    std::vector<const Tensor*> inputs;
    inputs.reserve(operands.size());
    for (const Tensor& operand : operands) inputs.push_back(&operand);
    CAPTURE(left, output);
    REQUIRE(difference(evaluateAll(Einsum{text(left, "->", output)}, inputs)[0],
                       tensorOf(dtype, shape, expected)) == "");
  }
}

TEST_CASE("Einsum never forms an outer product that it can avoid", "[einsum]") {
  const Tensor ones = Tensor::scalar(1.0).broadcastTo({100'000});
  CHECK(evaluate(Einsum{"i,j,i,j"}, {ones, ones, ones, ones}).element<double>(0) == 1e10);
}

TEST_CASE("Einsum infers through ellipses, sizes of 1 and unknown ranks", "[einsum]") {
  const Operand stack{{DType::Float32, {Dim::named("n"), 1, 3, 4}}};
  const Operand anything{Type::unranked(DType::Float32)};
  CHECK(inferred(Einsum{"...ij,...jB"}, {stack, {{DType::Int8, {5, 1, 2}}}}) ==
        "float32[n, 5, 2, 3]");
  CHECK(inferred(Einsum{"abcd,de->ae"}, {stack, anything}) == "float32[n, ?]");
  CHECK(inferred(Einsum{"...d->d..."}, {anything}) == "float32[...]");
  CHECK(errorOf([&] { inferred(Einsum{"...d->d"}, {stack}); }) ==
        "value: the output needs a '...' too");
}

}  // namespace
}  // namespace stridewise::testing
