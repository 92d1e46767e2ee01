#include <catch2/generators/catch_generators.hpp>
#include <cmath>

#include "ops/conv/conv.h"
#include "ops/elementwise/cast.h"
#include "ops/elementwise/elementwise.h"
#include "ops/layout/reshape.h"
#include "ops/matmul/matmul.h"
#include "ops/matmul/packed_matmul.h"
#include "ops/norm/batch_norm.h"
#include "ops/quantized/integer_product.h"
#include "ops/quantized/quantize.h"
#include "support/graphs.h"

namespace stridewise::testing {
namespace {

/// A graph with one input, x, and random float32 weights.
struct LayerSketch : Sketch {
  explicit LayerSketch(const Extents& shape)
      : feed(random.relayout(random.tensor(DType::Float32, shape, -1, 1))), x(input(feed.type())) {}

  ValueId weights(const Extents& shape, double low = -1) {
    return constant(random.tensor(DType::Float32, shape, low, 1));
  }
  ValueId add(ValueId a, ValueId b) { return (*this)(Binary{BinaryKind::Add}, {a, b}); }
  ValueId multiply(ValueId a, ValueId b) { return (*this)(Binary{BinaryKind::Mul}, {a, b}); }
  ValueId relu(ValueId a) { return (*this)(Unary{UnaryKind::Relu}, {a}); }
  /// Keeps the shape of x, which has five channels.
  ValueId conv(int64_t groups = 1) {
    return (*this)(Conv{{.pads = {1, 1, 1, 1}}, groups},
                   {x, weights({5, static_cast<Index>(5 / groups), 3, 3})});
  }

  /// The operators left by an optimisation that is checked to keep the results.
  std::string optimized(const ValueIds& outputs) {
    CHECK(optimizationChanges(program(outputs), {feed}, 1e-5) == "");
    return opsOf(graph(outputs));
  }
  template <Operator Packed>
  bool packs(ValueId output) {
    optimized({output});
    return graph({output}).program().nodes.back().op.as<Packed>() != nullptr;
  }

  Random random{1};
  Tensor feed;
  ValueId x;
};

TEST_CASE("constants per channel fold into a convolution", "[passes]") {
  LayerSketch g({2, 5, 4, 5});
  const auto normalized = [&](ValueId y) {
    return g(BatchNorm{}, {y, g.weights({5}), g.weights({5}), g.weights({5}), g.weights({5}, 0.5)});
  };
  CHECK(g.optimized({normalized(g.conv())}) == "Conv");
  CHECK(g.optimized({normalized(g.conv(5))}) == "Conv");
  CHECK(g.optimized({g.multiply(g.weights({}), g.add(g.conv(), g.weights({5, 1, 1})))}) == "Conv");

  // Along the width; raising the rank; not finite; and with the sum needed as it was.
  CHECK(g.optimized({g.add(g.conv(), g.weights({5}))}) == "Conv Add");
  CHECK(g.optimized({g.add(g.conv(), g.weights({1, 1, 5, 1, 1}))}) == "Conv Add");
  CHECK(g.optimized({g.multiply(g.conv(), g.constant(Tensor::scalar(INFINITY)))}) == "Conv Mul");
  const ValueId shared = g.conv();
  CHECK(g.optimized({normalized(shared), shared}) == "Conv BatchNormalization");
}

TEST_CASE("constant weights are packed, unless they would then exist twice", "[passes]") {
  LayerSketch image({1, 5, 4, 5});
  CHECK(image.packs<PackedConv>(image.conv()));

  LayerSketch g({3, 19});
  CHECK(g.packs<PackedMatMul>(g(MatMul{}, {g.x, g.weights({19, 21})})));
  CHECK_FALSE(g.packs<PackedMatMul>(g(MatMul{}, {g.x, g.weights({19, 1})})));
  const ValueId shared = g.weights({19, 19});
  CHECK(g.packs<PackedMatMul>(g(MatMul{}, {g(MatMul{}, {g.x, shared}), shared})));
  const ValueId both = g.constant(g.random.tensor(DType::Float32, {19, 900}, -0.1, 0.1));
  const ValueId turned = g(Transpose{}, {both});
  CHECK_FALSE(g.packs<PackedMatMul>(g(MatMul{}, {g(MatMul{}, {g.x, both}), turned})));
}

TEST_CASE("a packed product still promotes when its input is retyped", "[passes]") {
  LayerSketch g({3, 19});
  const Tensor weights = g.random.tensor(DType::Float32, {19, 21});
  const Graph graph = g.graph({g(MatMul{}, {g.x, g.constant(weights)})});
  for (const DType dtype : {DType::Int8, DType::Float64}) {
    const Tensor x = g.random.tensor(dtype, {2, 19});
    Graph retyped = graph.withInputs(std::array{Graph::Retyped{"x0", x.type()}});
    CHECK(difference(runOn(retyped, {x})[0], evaluate(MatMul{}, {x, weights})) == "");
  }
}

TEST_CASE("a bias, a residual and a clamp fuse into a product, in that order", "[passes]") {
  const Index n = GENERATE(8, 11, 16, 37);
  LayerSketch g({2, 3, n});
  const auto product = [&] { return g(MatMul{}, {g.x, g.weights({n, n})}); };
  CHECK(g.optimized({g.add(g.weights({n}), product())}) == "MatMul");
  CHECK(g.optimized({g.add(g.x, product())}) == "MatMul");
  CHECK(g.optimized({g(Clip{}, {product(), g.number(-0.5), g.number(1)})}) == "MatMul");
  CHECK(g.optimized({g.relu(g.add(g.add(product(), g.weights({1, n})), g.x))}) == "MatMul");

  CHECK(g.optimized({g.add(product(), g.weights({3, 1}))}) == "MatMul Add");
  CHECK(g.optimized({g.add(g.relu(product()), g.x)}) == "MatMul Add");
  CHECK(g.optimized({g.add(g.add(product(), g.x), g.x)}) == "MatMul Add");
  CHECK(g.optimized({g(Clip{}, {product(), g.weights({n})})}) == "MatMul Clip");
  const ValueId shared = product();
  CHECK(g.optimized({shared, g.add(shared, g.weights({n}))}) == "MatMul Add");
}

TEST_CASE("a residual and a clamp fuse into a convolution", "[passes]") {
  LayerSketch g({2, 5, 4, 5});
  CHECK(g.optimized({g.relu(g.add(g.conv(), g.x))}) == "Conv");
  CHECK(g.optimized({g.relu(g.conv(5))}) == "Conv");
  CHECK(g.optimized({g.add(g.conv(5), g.x)}) == "Conv Add");
}

TEST_CASE("a one-hot product becomes a look-up of rows", "[passes]") {
  Random random(3);
  for (const DType dtype : {DType::Int32, DType::Float32}) {
    const Tensor ids = tensorOf(dtype, {2, 3, 1}, {2, 0, -1, 3, 1.5, 1});
    const Tensor finite = random.tensor(DType::Float32, {3, 37});
    const auto optimized = [&](const std::vector<double>& classes, const Tensor& weights) {
      Sketch g;
      const ValueId hot = g(Binary{BinaryKind::Equal},
                            {g.constant(tensorOf(dtype, {1, 3}, classes)), g.input(ids.type())});
      const ValueId y = g(MatMul{}, {g(Cast{DType::Float32}, {hot}), g.constant(weights)});
      CHECK(optimizationChanges(g.program({y}), {ids}, 1e-6) == "");
      return opsOf(g.graph({y}));
    };
    CHECK(optimized({0, 1, 2}, finite) == "MatMul");
    CHECK(optimized({0, 1, 1}, finite) == "Equal Cast MatMul");
    finite.data<float>()[40] = INFINITY;
    CHECK(optimized({0, 1, 2}, finite) == "Equal Cast MatMul");
  }
}

TEST_CASE("a dynamically quantised layer rescales inside its product", "[passes]") {
  Random random(2);
  for (const Extents& perColumn : {Extents{}, Extents{19}}) {
    Builder builder;
    const auto constant = [&](DType dtype, const Extents& shape, double range) {
      return builder.addConstant("weights", random.tensor(dtype, shape, -range, range));
    };
    const auto binary = [&](BinaryKind kind, ValueId a, ValueId b) {
      return builder.add(Binary{kind}, {a, b})[0];
    };
    const ValueId x = builder.addInput("x0", {DType::Float32, {Dim::named("n"), 19}});
    const ValueIds quantized = builder.add(DynamicQuantizeLinear{}, {x});
    const ValueId scale =
        binary(BinaryKind::Mul, quantized[1], constant(DType::Float32, perColumn, 0.01));
    ValueId y =
        builder.add(MatMulInteger{}, {quantized[0], constant(DType::Int8, {19, 19}, 127),
                                      quantized[2], constant(DType::Int8, perColumn, 9)})[0];
    y = binary(BinaryKind::Mul, builder.add(Cast{DType::Float32}, {y})[0], scale);
    y = binary(BinaryKind::Add, binary(BinaryKind::Add, constant(DType::Float32, {19}, 1), y), x);
    builder.addOutput("y", y);
    CHECK(opsOf(Graph(builder.program())) == "DynamicQuantizeLinear Mul MatMulInteger");
    CHECK(optimizationChanges(builder.program(), {random.tensor(DType::Float32, {5, 19})}) == "");
  }
}

}  // namespace
}  // namespace stridewise::testing
