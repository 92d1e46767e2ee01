#include "ops/reduce/reduce.h"

#include <cmath>
#include <limits>
#include <numeric>

#include "kernels/copy/convert.h"
#include "support/testing.h"

namespace stridewise::testing {
namespace {

using enum Reduction;
constexpr double kReduceNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kReduceInf = std::numeric_limits<double>::infinity();

Tensor reduceOver(const Tensor& x, Reduction reduction, const Ints& axes,
                  bool followsNumpy = true) {
  return evaluate(Reduce{reduction, false, true, followsNumpy}, {x, Tensor::ofInts(axes)});
}

/// The elements behind each output, in row-major order.
std::vector<std::vector<double>> groupsOf(const Tensor& x, AxisSet axes) {
  Permutation order;
  Index outputs = 1;
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (!axes[axis]) order.push_back(axis), outputs *= x.dim(axis);
  }
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (axes[axis]) order.push_back(axis);
  }
  const std::vector<double> values = valuesOf(x.permuted(order));
  std::vector<std::vector<double>> groups;
  for (Index i = 0; i < outputs; ++i) {
    const Index count = x.size() / outputs;
    groups.emplace_back(values.begin() + i * count, values.begin() + (i + 1) * count);
  }
  return groups;
}

double naiveReduce(Reduction reduction, const std::vector<double>& values) {
  const auto sumOf = [&](auto term) {
    long double sum = 0;
    for (const double value : values) sum += term(value);
    return static_cast<double>(sum);
  };
  const auto best = [&](auto key) {
    size_t found = 0;
    for (size_t i = 0; i < values.size() && !std::isnan(values[found]); ++i) {
      if (std::isnan(values[i]) || key(values[i]) > key(values[found])) found = i;
    }
    return found;
  };
  const auto same = [](double v) { return v; };
  const auto negated = [](double v) { return -v; };
  const auto magnitude = [](double v) { return std::abs(v); };
  const auto count = static_cast<double>(values.size());
  switch (reduction) {
    case Sum:
      return sumOf(same);
    case Mean:
      return sumOf(same) / count;
    case Prod:
      return std::accumulate(values.begin(), values.end(), 1.0, std::multiplies());
    case Max:
      return values[best(same)];
    case Min:
      return values[best(negated)];
    case Any:
      return sumOf([](double v) { return v != 0; }) > 0;
    case All:
      return sumOf([](double v) { return v == 0; }) == 0;
    case L1:
      return sumOf(magnitude);
    case L2:
      return std::sqrt(naiveReduce(SumSquare, values));
    case MaxAbs:
      return std::abs(values[best(magnitude)]);
    case SumSquare:
      return sumOf([](double v) { return v * v; });
    case LogSum:
      return std::log(sumOf(same));
    case LogSumExp:
      return std::log(sumOf([](double v) { return std::exp(v); }));
    case Variance:
      return sumOf([mean = sumOf(same) / count](double v) { return std::pow(v - mean, 2); }) /
             count;
    case Std:
      return std::sqrt(naiveReduce(Variance, values));
    case ArgMax:
      return static_cast<double>(best(same));
    case ArgMin:
      return static_cast<double>(best(negated));
  }
  return 0;
}

/// For ArgMax and ArgMin, `axes` is one axis or all.
void checkReduction(const Tensor& x, Reduction reduction, const Ints& axes) {
  const auto axis = axes.size() == 1 ? std::optional(axes[0]) : std::nullopt;
  const Tensor actual = reduction >= ArgMax ? evaluate(ArgReduce{reduction == ArgMax, axis}, {x})
                                            : reduceOver(x, reduction, axes);
  std::vector<double> expected;
  for (const auto& group : groupsOf(x, normalizeAxes(axes, x.rank()))) {
    expected.push_back(naiveReduce(reduction, group));
  }
  const DType dtype = actual.dtype();
  const double tolerance = dtype == DType::Float16 ? 2e-3 : dtype == DType::Float32 ? 2e-5 : 1e-12;
  const std::string found =
      difference(actual, tensorOf(dtype, actual.shape(), expected), tolerance);
  if (found.empty()) return;
  FAIL(text(Reduce{reduction}.name(), " of ", x.type(), " with strides ", x.strides(), " over ",
            axes, ": ", found));
}

Tensor inputFor(Random& random, Reduction reduction, DType dtype, const Extents& shape) {
  if (reduction == Prod) {
    // Ones with a few twos and threes, so that no product overflows.
    std::vector<double> values(Tensor::empty(dtype, shape).size(), 1);
    for (int i = 0; i < 6; ++i) values[random.between(0, std::ssize(values) - 1)] = 2 + i % 2;
    return tensorOf(dtype, shape, values);
  }
  const bool isPositive = reduction == LogSum || isUnsignedInteger(dtype);
  const double limit = isFloat(dtype) || reduction == Any || reduction == All ? 2 : 100;
  return random.tensor(dtype, shape, isPositive ? 0 : -limit, limit);
}

constexpr std::array kVectorDTypes{DType::UInt8, DType::Int32, DType::Int64, DType::Float32,
                                   DType::Float64};

}  // namespace

TEST_CASE("reductions match a naive loop in random layouts", "[reduce]") {
  Random random(1);
  for (int trial = 0; trial < 2500; ++trial) {
    const auto reduction = static_cast<Reduction>(random.between(0, static_cast<Index>(ArgMin)));
    Extents shape = random.shape(random.between(0, 4), 1, 4);
    if (!shape.empty()) shape[random.between(0, std::ssize(shape) - 1)] = random.between(1, 70);
    Tensor x = inputFor(random, reduction, random.pick(kAllDTypes), shape);
    if (random.chance(0.7)) x = random.relayout(x);
    if (x.rank() > 0 && reduction != Prod && random.chance(0.1)) {
      x = x.narrowed(random.between(0, std::ssize(shape) - 1), 0, 1).broadcastTo(shape);
    }
    Ints axes;
    const bool all = reduction >= ArgMax || random.chance(0.1);
    for (int64_t axis = 0; axis < std::ssize(shape); ++axis) {
      if (all || random.chance()) axes.push_back(axis);
    }
    if (reduction >= ArgMax && !axes.empty() && random.chance(0.7)) axes = {random.pick(axes)};
    checkReduction(x, reduction, axes);
  }
}

TEST_CASE("reductions handle every length around the vector width", "[reduce]") {
  Random random(2);
  for (const DType dtype : kVectorDTypes) {
    for (Index length = 1; length <= 70; ++length) {
      for (const Reduction reduction : {Sum, Prod, Min, ArgMax, Variance}) {
        const Tensor x = inputFor(random, reduction, dtype, {length % 2 == 0 ? 17 : 3, length});
        checkReduction(x, reduction, {0});
        checkReduction(x, reduction, {1});
      }
    }
  }
}

TEST_CASE("reductions cross the edges of runs, blocks and tiles", "[reduce]") {
  Random random(3);
  for (const DType dtype : {DType::UInt8, DType::Int16, DType::Float32, DType::Float64}) {
    for (const Extents& shape : {Extents{2, 4099}, {2051, 5}, {1365, 3}, {33, 258}, {300, 17}}) {
      for (const Reduction reduction : {Mean, Max, ArgMin, Std}) {
        const Tensor whole = random.tensor(dtype, shape, 0, 255);
        const Tensor x = random.chance() ? whole : whole.narrowed(1, 1, shape[1] - 1);
        for (const Ints& axes : {Ints{0}, {1}, {0, 1}}) checkReduction(x, reduction, axes);
      }
    }
  }
  const Tensor line = random.tensor(DType::Int32, {(1 << 17) + 2}, -2e9, 2e9);
  for (const Reduction reduction : {Sum, ArgMax}) checkReduction(line, reduction, {0});
}

TEST_CASE("a NaN in any place decides max, min and their positions", "[reduce]") {
  Random random(4);
  for (const DType dtype : {DType::Float16, DType::Float32, DType::Float64}) {
    for (const Index length : {1, 2, 3, 5, 7, 10, 39}) {
      std::vector<double> values = valuesOf(random.tensor(dtype, {length, length}));
      for (Index i = 0; i < length; ++i) values[i * length + i] = kReduceNan;
      values[length - 1] = kReduceNan;
      for (const Reduction reduction : {Max, Min, ArgMax, ArgMin, Sum, Any, LogSumExp}) {
        for (const Ints& axes : {Ints{0}, {1}, {0, 1}}) {
          checkReduction(tensorOf(dtype, {length, length}, values), reduction, axes);
        }
      }
    }
  }
}

TEST_CASE("an empty axis gives the identity", "[reduce]") {
  const auto of = [](DType dtype, Reduction reduction, bool followsNumpy = true) {
    return reduceOver(Tensor::empty(dtype, {2, 0}), reduction, {1}, followsNumpy)
        .element<double>(1);
  };
  for (const DType dtype : kAllDTypes) {
    CHECK(of(dtype, Sum) == 0);
    CHECK(of(dtype, Prod) == 1);
    CHECK(of(dtype, Any) == 0);
    CHECK(of(dtype, All) == 1);
    CHECK(of(dtype, MaxAbs) == 0);
    CHECK(of(dtype, LogSumExp) == -kReduceInf);
    CHECK(std::isnan(of(dtype, Mean)));
    CHECK(std::isnan(of(dtype, Std)));
    if (dtype == DType::Bool) continue;
    CHECK(of(dtype, Max) == tensorOf(dtype, {}, {-kReduceInf}).element<double>(0));
    CHECK(of(dtype, Min) == tensorOf(dtype, {}, {kReduceInf}).element<double>(0));
  }
  CHECK(of(DType::Bool, Max) == 0);
  CHECK(of(DType::Bool, Min) == 1);
  CHECK(of(DType::Int32, Mean, false) == 0);
  CHECK(reduceOver(Tensor::empty(DType::Int8, {0, 3}), Sum, {1}).shape() == Extents{0});
}

TEST_CASE("integer reductions are exact, and wrap in their own dtype", "[reduce]") {
  const auto of = [](const Tensor& x, Reduction reduction, bool followsNumpy = false) {
    return reduceOver(x, reduction, {0}, followsNumpy).element<int64_t>(0);
  };
  CHECK(of(Tensor::of<int64_t>({3}, {int64_t{1} << 53, 1, 2}), Sum) == 9007199254740995);
  CHECK(of(Tensor::of<int8_t>({2}, {100, 100}), Sum) == -56);
  CHECK(of(Tensor::of<int32_t>({3}, {-3, 4, -5}), L1) == 12);
  CHECK(of(Tensor::of<int64_t>({3}, {-3, 4, 94906267}), SumSquare) == 9007199515875314);
  CHECK(of(Tensor::of<int8_t>({2}, {100, 100}), Prod) == 16);
  CHECK(of(Tensor::of<int8_t>({2}, {100, 101}), Mean) == 100);
  CHECK(of(Tensor::of<int32_t>({2}, {-3, -4}), Mean) == -3);
  CHECK(of(Tensor::of<uint64_t>({2}, {uint64_t{1} << 63, 4}), Mean) == (int64_t{1} << 62) + 2);
  CHECK(of(Tensor::of<uint64_t>({3}, {1, uint64_t{1} << 63, 4}), Min) == 1);
  CHECK(of(Tensor::of<uint8_t>({3}, {2, 0, 255}).reinterpreted(DType::Bool), Sum, true) == 2);
  for (const double value : {-2147483648.0, 2147483647.0, 255.0}) {
    const DType dtype = value == 255 ? DType::UInt8 : DType::Int32;
    const Tensor x = tensorOf(dtype, {130, 70}, std::vector(9100, value));
    for (const Ints& axes : {Ints{0}, {1}, {0, 1}}) checkReduction(x, Sum, axes);
  }
}

TEST_CASE("a mean of bytes just below a whole number is truncated", "[reduce]") {
  for (const Index count : {3, 49, 65535, 65536, 65537, 140000}) {
    std::vector<uint8_t> bytes(count, 255);
    CHECK(reduceOver(Tensor::of({count}, bytes), Mean, {0}, false).element<int>(0) == 255);
    bytes[1] = 254;
    CHECK(reduceOver(Tensor::of({count}, bytes), Mean, {0}, false).element<int>(0) == 254);
    CHECK(reduceOver(Tensor::of({count}, bytes), Sum, {0}).element<Index>(0) == 255 * count - 1);
  }
}

TEST_CASE("float sums do not drift along any axis", "[reduce]") {
  for (const DType dtype : {DType::Float32, DType::Float64}) {
    const Tensor tenth = tensorOf(dtype, {}, {0.1});
    const double tolerance = dtype == DType::Float32 ? 3e-7 : 6e-16;
    for (const Extents& shape : {Extents{400000, 1}, {400000, 2}, {30000, 33}}) {
      const Tensor x = Tensor::empty(dtype, shape);
      kernels::convertInto(x, tenth);
      const double exact = tenth.element<double>(0) * static_cast<double>(shape[0]);
      CHECK(std::abs(reduceOver(x, Sum, {0}).element<double>(0) / exact - 1) < tolerance);
    }
    const Tensor infinite = tensorOf(dtype, {3}, {1, kReduceInf, 2});
    CHECK(reduceOver(infinite, Sum, {0}).element<double>(0) == kReduceInf);
  }
}

TEST_CASE("a reduction needs no memory but its output and a small scratch", "[reduce]") {
  const Tensor x = Tensor::zeros(DType::Float16, {300, 1000}).permuted({1, 0});
  Storage::takePeakBytes();
  reduceOver(x, Std, {1});
  CHECK(Storage::takePeakBytes() - Storage::liveBytes() < 40000);
}

TEST_CASE("ArgReduce can select the last extreme", "[reduce]") {
  const Tensor x = Tensor::of<float>({2, 4}, {7, 1, 7, 0, 2, 2, 2, 2});
  const Tensor last = evaluate(ArgReduce{true, 1, true, true, DType::Int64}, {x});
  CHECK(difference(last, Tensor::of<int64_t>({2, 1}, {2, 3})) == "");
}

TEST_CASE("the pixels of a channels-last image reduce", "[reduce]") {
  Random random(5);
  for (const Index channels : {1, 3, 19}) {
    const Tensor x = random.tensor(DType::Float32, {2, 9, 8, channels}).permuted({0, 3, 1, 2});
    for (const Reduction reduction : {Mean, Max}) checkReduction(x, reduction, {2, 3});
  }
}

TEST_CASE("reductions refuse bad arguments", "[reduce]") {
  const Tensor x = Tensor::zeros(DType::Float32, {2, 0});
  CHECK(errorOf([&] { reduceOver(x, Sum, {2}); }) ==
        "shape: axis 2 is out of range [-2, 1] for rank 2");
  CHECK(errorOf([&] { reduceOver(x, Sum, {1, -1}); }) == "shape: axis 1 is repeated in [1, -1]");
  CHECK(errorOf([&] { evaluate(Reduce{}, {x, Tensor::scalar(1.0F)}); }) ==
        "dtype: the axes must have an integer dtype, not float32");
  CHECK(errorOf([&] { evaluate(Reduce{}, {Tensor::zeros(DType::Bool, {2})}); }) ==
        "dtype: bool takes only max and min");
  CHECK(errorOf([&] { evaluate(ArgReduce{true, 1}, {x}); }) ==
        "shape: axis 1 of shape [2, 0] is empty, so it has no largest element");
}

TEST_CASE("reductions infer what can be known", "[reduce]") {
  const Operand x{{DType::Int32, {Dim::named("n"), 4, 4}}};
  const Operand unranked{Type::unranked(DType::Float32)};
  const Tensor last = Tensor::ofInts({-1, 2});
  const auto fed = [](Dim count) { return Operand{{DType::Int64, {std::move(count)}}}; };
  const Reduce keeping{.keepDims = true};

  CHECK(inferred(Reduce{}, {x, {last.type(), &last}}) == "int32[n, 4]");
  CHECK(inferred(Reduce{.followsNumpy = true}, {x}) == "int64[]");
  CHECK(inferred(Reduce{}, {x, fed(0)}) == "int32[]");
  CHECK(inferred(Reduce{}, {x, fed(1)}) == "int32[?, 4]");
  CHECK(inferred(Reduce{}, {x, fed(2)}) == "int32[...]");
  CHECK(inferred(keeping, {x, fed(Dim::unknown())}) == "int32[?, 1..4, 1..4]");
  CHECK(inferred(Reduce{}, {{{DType::Int8, {5}}}, fed(2)}) == "int8[]");
  CHECK(inferred(Reduce{}, {unranked}) == "float32[]");
  CHECK(inferred(keeping, {unranked}) == "float32[...]");
  CHECK(inferred(ArgReduce{true, 1}, {x}) == "int32[n, 4]");
  CHECK(inferred(ArgReduce{}, {unranked}) == "int32[]");
}

}  // namespace stridewise::testing
