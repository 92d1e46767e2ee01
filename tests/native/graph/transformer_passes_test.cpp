#include <limits>

#include "ops/elementwise/cast.h"
#include "ops/elementwise/elementwise.h"
#include "ops/matmul/matmul.h"
#include "ops/norm/normalization.h"
#include "ops/quantized/integer_product.h"
#include "support/graphs.h"

namespace stridewise::testing {
namespace {

/// A sketch that makes a random feed, in an awkward layout, for each of its inputs.
struct Layer : Sketch {
  Random random{5};
  std::vector<Tensor> feeds;

  ValueId fed(const Tensor& feed) {
    feeds.push_back(random.relayout(feed));
    return input(Dims(feed.shape().begin(), feed.shape().end()), feed.dtype());
  }
  ValueId floats(const Extents& shape) { return fed(random.tensor(DType::Float32, shape, -2, 2)); }
  ValueId weights(const Extents& shape) {
    return constant(random.tensor(DType::Float32, shape, -1, 1));
  }

  ValueId plus(ValueId a, ValueId b) { return (*this)(Binary{BinaryKind::Add}, {a, b}); }
  ValueId times(ValueId a, ValueId b) { return (*this)(Binary{BinaryKind::Mul}, {a, b}); }
  ValueId product(ValueId a, ValueId b) { return (*this)(MatMul{}, {a, b}); }
  ValueId attend(ValueId scores, ValueId values, Softmax softmax = {}) {
    return product((*this)(softmax, {scores}), values);
  }

  /// The operators that are left, once the results are seen to be unchanged.
  std::string fused(const ValueIds& outputs) {
    CHECK(optimizationChanges(program(outputs), feeds, 1e-5) == "");
    return opsOf(graph(outputs));
  }
};

}  // namespace

TEST_CASE("a scale, a bias and a residual join an integer product", "[graph][passes]") {
  for (const Index columns : {9, 16, 37}) {
    CAPTURE(columns);
    Layer f;
    const ValueId bytes = f.fed(f.random.tensor(DType::UInt8, {3, 5, 21}, 0, 256));
    const ValueId zero = f.fed(tensorOf(DType::UInt8, {}, {117}));
    const auto signedBytes = [&](const Extents& shape) {
      return f.constant(f.random.tensor(DType::Int8, shape, -128, 128));
    };
    const ValueId exact =
        f(MatMulInteger{}, {bytes, signedBytes({21, columns}), zero, signedBytes({columns})});
    const ValueId sums = f(Cast{DType::Float32}, {exact});
    const ValueId scaled = f.times(sums, f.floats({columns}));
    const ValueId residual = f.floats({3, 5, columns});
    CHECK(f.fused({exact}) == "MatMulInteger");
    CHECK(f.fused({f.times(f.floats({}), sums)}) == "MatMulInteger");
    CHECK(f.fused({f.plus(f.plus(scaled, f.weights({columns})), residual)}) == "MatMulInteger");
    CHECK(f.fused({f.times(sums, f.floats({5, 1}))}) == "MatMulInteger Cast Mul");
  }
}

TEST_CASE("attention is recognised with any scale and mask", "[graph][passes]") {
  for (const auto& [queries, keys] : {std::pair{1, 1}, {3, 0}, {1, 21}, {5, 8}, {131, 7}}) {
    CAPTURE(queries, keys);
    Layer f;
    const ValueId q = f.floats({2, 3, queries, 6});
    const ValueId k = f.floats({2, 3, 6, keys});
    const ValueId v = f.floats({2, 1, keys, 5});
    const ValueId scores = f.product(q, k);
    const ValueId scaled = f(Binary{BinaryKind::Div}, {scores, f.number(2.5)});
    CHECK(f.fused({f.attend(scores, v)}) == "Attention");
    CHECK(f.fused({f.attend(f.plus(scaled, f.floats({2, 1, 1, keys})), v)}) == "Attention");
    CHECK(f.fused({f.attend(f.plus(f.floats({queries, keys}), scaled), v)}) == "Attention");
    CHECK(f.fused({f.attend(f.plus(scaled, f.floats({4, 1, 1, queries, 1})), v)}) == "Attention");
    const ValueId early = f.product(f.times(q, f.number(0.5)), f.times(k, f.number(-0.25)));
    CHECK(f.fused({f.attend(early, v)}) == "Attention");

    CHECK(f.fused({f.attend(scores, v, {.axis = 2})}) == "MatMul Softmax MatMul");
    CHECK(f.fused({f.attend(f.times(scores, f.number(1e-30)), v)}) == "MatMul Mul Softmax MatMul");
    CHECK(f.fused({scores, f.attend(scores, v)}) == "MatMul Softmax MatMul");
  }
}

TEST_CASE("attention treats infinite and NaN scores as softmax does", "[graph][passes]") {
  constexpr double kInf = std::numeric_limits<double>::infinity();
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  Layer f;
  const ValueId mask =
      f.fed(tensorOf(DType::Float32, {5, 5}, {0,     -kInf, 0,     -1e30, -kInf,  //
                                              -kInf, -kInf, -kInf, -kInf, -kInf,  //
                                              0,     kInf,  0,     0,     0,      //
                                              kNan,  0,     0,     0,     0,      //
                                              0,     0,     0,     0,     kNan}));
  const ValueId scores = f.product(f.floats({5, 3}), f.floats({3, 5}));
  CHECK(f.fused({f.attend(f.plus(scores, mask), f.floats({5, 2}))}) == "Attention");
}

}  // namespace stridewise::testing
