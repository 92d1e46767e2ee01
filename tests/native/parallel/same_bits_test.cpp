#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "kernels/elementwise/select.h"
#include "kernels/norm/normalization.h"
#include "kernels/reduce/reduce.h"
#include "ops/conv/conv.h"
#include "ops/conv/pool.h"
#include "ops/elementwise/elementwise.h"
#include "ops/matmul/matmul.h"
#include "support/testing.h"
#include "support/threads.h"

// Work that is large enough to be cut many ways gives the same bits however it is cut.
namespace stridewise::testing {
namespace {

void checkSameAtAnyCount(const std::function<Tensor()>& compute) {
  const auto bytesWith = [&](int threads) {
    const SharedByThreads shared(threads);
    const Tensor result = kernels::contiguous(compute());
    return std::string(reinterpret_cast<char*>(result.bytes()), result.size() * result.itemSize());
  };
  const std::string alone = bytesWith(1);
  for (const int threads : {2, 5}) CHECK((bytesWith(threads) == alone));
}

Tensor floatsInAnyLayout(Random& random, const Extents& shape) {
  const Tensor x = random.tensor(DType::Float32, shape, -1, 1);
  return random.chance(0.7) ? x : random.relayout(x);
}

TEST_CASE("products do not depend on the count of threads", "[parallel]") {
  Random random(1);
  const std::vector<std::pair<Extents, Extents>> shapes{
      {{1, 70}, {70, 391}},  {{301, 70}, {70, 1}},     {{3, 400}, {400, 83}},
      {{261, 30}, {30, 19}}, {{23, 5, 9}, {23, 9, 7}}, {{2, 33, 9}, {2, 9, 50}}};
  for (const auto& [left, right] : shapes) {
    const std::array in{floatsInAnyLayout(random, left), floatsInAnyLayout(random, right)};
    checkSameAtAnyCount([&] { return evaluate(MatMul{}, {in[0], in[1]}); });
  }
}

TEST_CASE("windows do not depend on the count of threads", "[parallel]") {
  Random random(2);
  for (const Extents& shape : {Extents{2, 36, 23, 21}, Extents{1, 36, 1, 700}}) {
    const Tensor x = floatsInAnyLayout(random, shape);
    for (const int64_t stride : {1, 2}) {
      const SlidingWindow window{{3, 3}, {stride, stride}, {}, {1, 1, 1, 1}};
      for (const Index groups : {1, 2, 36}) {
        const Tensor weights = floatsInAnyLayout(random, {36, 36 / groups, 3, 3});
        checkSameAtAnyCount([&] { return evaluate(Conv{window, groups}, {x, weights}); });
        checkSameAtAnyCount([&] { return evaluate(ConvTranspose{window, groups}, {x, weights}); });
      }
      checkSameAtAnyCount([&] { return evaluate(MaxPool{window}, {x}); });
      checkSameAtAnyCount([&] { return evaluate(AveragePool{window}, {x}); });
    }
  }
}

TEST_CASE("reductions in pieces are right, and do not depend on the count", "[parallel]") {
  using kernels::Reduction;
  Random random(3);
  const std::vector<std::pair<Extents, AxisSet>> cases{
      {{1, 1, 140001}, 0b100}, {{1, 1031, 70}, 0b010}, {{1, 50021, 3}, 0b010},
      {{1, 301, 257}, 0b100},  {{37, 2, 2003}, 0b101}, {{3, 2, 30011}, 0b101}};
  for (const auto& [shape, axes] : cases) {
    Extents kept = shape;
    for (size_t axis = 0; axis < 3; ++axis) kept[axis] = axes[axis] ? 1 : kept[axis];
    for (const DType dtype : {DType::Float32, DType::Int16}) {
      const Tensor x = random.tensor(dtype, shape);
      const auto reduced = [&](Reduction reduction) {
        Tensor out = Tensor::empty(DType::Float64, kept);
        kernels::reduceInto(out, x, axes, reduction);
        return out;
      };
      for (const Reduction reduction : {Reduction::Sum, Reduction::Max, Reduction::Variance,
                                        Reduction::LogSumExp, Reduction::ArgMax}) {
        checkSameAtAnyCount([&] { return reduced(reduction); });
      }
      std::vector<double> sums(kept[0] * kept[1] * kept[2]);
      std::vector<double> largest(sums.size(), -100);
      for (Index i = 0; i < x.size(); ++i) {
        const Index at = i / shape[2] % kept[1] * kept[2] + i % kept[2];
        sums[at] += x.element<double>(i);
        largest[at] = std::max(largest[at], x.element<double>(i));
      }
      CHECK(difference(reduced(Reduction::Sum), tensorOf(DType::Float64, kept, sums), 1e-3) == "");
      CHECK(valuesOf(reduced(Reduction::Max)) == largest);
    }
  }
}

TEST_CASE("lines and elements do not depend on the count of threads", "[parallel]") {
  Random random(4);
  for (const Extents& shape : {Extents{3, 5, 2500}, Extents{150, 67, 3}, Extents{2, 133, 140}}) {
    const Tensor x = floatsInAnyLayout(random, shape);
    const Tensor y = random.relayout(random.tensor(DType::Float32, shape));
    const Tensor row = floatsInAnyLayout(random, {shape[2]});
    const Tensor mask = random.tensor(DType::Bool, {shape[1], shape[2]});
    const auto written = [&](const std::function<void(const Tensor&)>& write) {
      checkSameAtAnyCount([&] {
        Tensor out = Tensor::zeros(DType::Float32, shape);
        write(out);
        return out;
      });
    };
    for (const size_t axis : {1, 2}) {
      written([&](const Tensor& out) { kernels::softmaxInto(out, x, {axis, axis + 1}); });
      written([&](const Tensor& out) {
        kernels::standardizeInto(out, x, {axis, axis + 1}, {1e-5, row, row, {}, {}});
      });
    }
    written([&](const Tensor& out) { kernels::select(out, mask, x, row); });
    written([&](const Tensor& out) { kernels::copyInto(out, y); });
    checkSameAtAnyCount([&] { return kernels::converted(y, DType::Int16); });
    checkSameAtAnyCount([&] { return evaluate(Unary{UnaryKind::Tanh}, {x}); });
    for (const Tensor& other : {y, row, mask}) {
      checkSameAtAnyCount([&] { return evaluate(Binary{BinaryKind::Mul}, {x, other}); });
    }
  }
}

}  // namespace
}  // namespace stridewise::testing
