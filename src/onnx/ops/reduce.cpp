#include "ops/reduce/reduce.h"

#include <array>
#include <cmath>

#include "kernels/copy/convert.h"
#include "onnx/import/adapter.h"
#include "onnx/import/primitives.h"
#include "ops/indexing/one_hot.h"
#include "ops/layout/pad.h"
#include "ops/reduce/cumsum.h"

namespace stridewise::onnx {
namespace {

void lowerReduction(OnnxNode& node, Reduction reduction) {
  Reduce op{reduction, node.get<bool>("keepdims", true)};
  ValueIds inputs = node.inputs();
  if (node.opset() >= (reduction == Reduction::Sum ? 13 : 18)) {
    op.noopWithEmptyAxes = node.get<bool>("noop_with_empty_axes", false);
  } else if (const std::optional<Ints> axes = node.find<Ints>("axes")) {
    inputs.push_back(node.constant(axes));
  }
  node.become(op, inputs);
}

template <Reduction kReduction>
void lowerReduce(OnnxNode& node) {
  lowerReduction(node, kReduction);
}

void lowerArgReduce(OnnxNode& node) {
  const bool selectsLast = node.opset() >= 12 && node.get<bool>("select_last_index", false);
  node.become(ArgReduce{node.opType() == "ArgMax", node.get<int64_t>("axis", 0),
                        node.get<bool>("keepdims", true), selectsLast, DType::Int64});
}

/// Over each channel of x, whose shape is [N, C, ...]. The rank stays.
Wire pooledGlobally(Reduction reduction, Wire x) {
  Expander& e = *x.expander;
  return e(Reduce{reduction, true, true},
           {x, e.ints(prim::axesBetween(2, prim::requireChannels(x)))});
}

void lowerGlobalPool(OnnxNode& node) {
  const Reduction reduction = node.opType() == "GlobalMaxPool" ? Reduction::Max : Reduction::Mean;
  node.expand([=](Expander& e) { e.output(pooledGlobally(reduction, e.input(0))); });
}

void lowerGlobalLpPool(OnnxNode& node) {
  const auto p = static_cast<double>(node.get<int64_t>("p", 2));
  if (p < 1) fail(ErrorCode::Value, "p must be at least 1, not ", p);
  node.expand([=](Expander& e) {
    const Wire powers = prim::binary(BinaryKind::Pow, prim::unary(UnaryKind::Abs, e.input(0)), p);
    e.output(prim::binary(BinaryKind::Pow, pooledGlobally(Reduction::Sum, powers), 1 / p));
  });
}

void lowerHardmax(OnnxNode& node) {
  const bool flattens = node.opset() < 13;
  const int64_t given = node.get<int64_t>("axis", flattens ? 1 : -1);
  node.expand([=](Expander& e) {
    const Wire x = e.input(0);
    requireFloat(e.type(x), "the input");
    const auto axis = static_cast<int64_t>(normalizeAxis(given, e.rank(x)));
    const Wire lines =
        flattens ? prim::reshape(x, {e.shape(x, 0, axis), prim::volume(x, axis, e.rank(x))}) : x;
    // One more element, which never wins, gives an empty line a largest.
    const Wire padded =
        e(Pad{}, {lines, e.ints({0, 1}), e.constant(Tensor::scalar(-INFINITY)), e.ints({axis})});
    const Wire winners = e(ArgReduce{true, axis}, {padded});
    const Wire marks =
        e(OneHot{axis}, {winners, e.length(lines, axis), e.castLike(e.ints({0, 1}), x)});
    e.output(e.reshape(marks, e.shape(x)));
  });
}

/// `log(exp(a) + exp(b))`.
double addInLogs(double a, double b) {
  if (std::isinf(a) && a == b) return a;
  return (a < b ? b : a) + std::log1p(std::exp(-std::fabs(a - b)));
}

/// Running products, or sums in logarithms, with the inputs and attributes of `sum`.
struct RunningTotal {
  CumSum sum;
  bool multiplies;

  auto attributes() { return std::tie(sum, multiplies); }
  std::string_view name() const { return multiplies ? "CumProd" : "LogCumSumExp"; }
  Types infer(Operands in) const {
    if (!multiplies) requireFloat(in[0], "the input");
    return sum.infer(in);
  }
  void run(Inputs in, Outputs& out) const {
    const bool hasFloats = isFloat(out.dtype());
    const Tensor wide = Tensor::empty(hasFloats ? DType::Float64 : DType::UInt64, out.shape());
    kernels::convertInto(wide, in[0]);
    const size_t axis = normalizeAxis(intsOf(in[1]).front(), wide.rank());
    if (!hasFloats) {
      runAlong<uint64_t>(wide, axis, 1, [](uint64_t a, uint64_t b) { return a * b; });
    } else if (multiplies) {
      runAlong<double>(wide, axis, 1, [](double a, double b) { return a * b; });
    } else {
      runAlong<double>(wide, axis, -INFINITY, addInLogs);
    }
    out.set(0, kernels::converted(wide, out.dtype()));
  }

  template <class T>
  void runAlong(const Tensor& x, size_t axis, T start, T (*combine)(T, T)) const {
    const Index length = x.dim(axis);
    const Index step = x.stride(axis);
    for (Index line = 0; x.size() > 0 && line < x.size() / length; ++line) {
      T* const first = x.data<T>() + line / step * length * step + line % step;
      T total = start;
      for (Index i = 0; i < length; ++i) {
        T& element = first[(sum.reverse ? length - 1 - i : i) * step];
        const T before = std::exchange(total, combine(total, element));
        element = sum.exclusive ? before : total;
      }
    }
  }
};

void lowerRunningTotal(OnnxNode& node) {
  const CumSum sum{node.get<bool>("exclusive", false), node.get<bool>("reverse", false)};
  node.become(node.opType() == "CumSum" ? Op(sum) : Op(RunningTotal{sum, true}));
}

void lowerLogCumSumExp(OnnxNode& node) {
  node.become(RunningTotal{{}, false},
              {node.input(0), node.constant(Ints{node.get<int64_t>("axis", 0)})});
}

constexpr auto kReduceAdapters = std::to_array<Adapter>({
    {"ArgMax", 1, 1, 1, lowerArgReduce},
    {"ArgMin", 1, 1, 1, lowerArgReduce},
    {"CumProd", 26, 2, 1, lowerRunningTotal},
    {"CumSum", 11, 2, 1, lowerRunningTotal},
    {"GlobalAveragePool", 1, 1, 1, lowerGlobalPool},
    {"GlobalLpPool", 2, 1, 1, lowerGlobalLpPool},
    {"GlobalMaxPool", 1, 1, 1, lowerGlobalPool},
    {"Hardmax", 1, 1, 1, lowerHardmax},
    {"LogCumSumExp", 29, 1, 1, lowerLogCumSumExp},
    {"ReduceL1", 1, 1, 1, lowerReduce<Reduction::L1>},
    {"ReduceL1", 18, {1, 2}, 1, lowerReduce<Reduction::L1>},
    {"ReduceL2", 1, 1, 1, lowerReduce<Reduction::L2>},
    {"ReduceL2", 18, {1, 2}, 1, lowerReduce<Reduction::L2>},
    {"ReduceLogSum", 1, 1, 1, lowerReduce<Reduction::LogSum>},
    {"ReduceLogSum", 18, {1, 2}, 1, lowerReduce<Reduction::LogSum>},
    {"ReduceLogSumExp", 1, 1, 1, lowerReduce<Reduction::LogSumExp>},
    {"ReduceLogSumExp", 18, {1, 2}, 1, lowerReduce<Reduction::LogSumExp>},
    {"ReduceMax", 1, 1, 1, lowerReduce<Reduction::Max>},
    {"ReduceMax", 18, {1, 2}, 1, lowerReduce<Reduction::Max>},
    {"ReduceMean", 1, 1, 1, lowerReduce<Reduction::Mean>},
    {"ReduceMean", 18, {1, 2}, 1, lowerReduce<Reduction::Mean>},
    {"ReduceMin", 1, 1, 1, lowerReduce<Reduction::Min>},
    {"ReduceMin", 18, {1, 2}, 1, lowerReduce<Reduction::Min>},
    {"ReduceProd", 1, 1, 1, lowerReduce<Reduction::Prod>},
    {"ReduceProd", 18, {1, 2}, 1, lowerReduce<Reduction::Prod>},
    {"ReduceSum", 1, 1, 1, lowerReduce<Reduction::Sum>},
    {"ReduceSum", 13, {1, 2}, 1, lowerReduce<Reduction::Sum>},
    {"ReduceSumSquare", 1, 1, 1, lowerReduce<Reduction::SumSquare>},
    {"ReduceSumSquare", 18, {1, 2}, 1, lowerReduce<Reduction::SumSquare>},
});

}  // namespace

Adapters reduceAdapters() { return kReduceAdapters; }

}  // namespace stridewise::onnx
