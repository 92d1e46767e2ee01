#include "ops/matmul/matmul.h"

#include <array>
#include <numeric>

#include "onnx/import/adapter.h"
#include "onnx/ops/products.h"
#include "ops/elementwise/elementwise.h"

namespace stridewise::onnx {
namespace {

/// What ONNX Runtime's optimiser fuses onto a Conv or a Gemm.
struct FusedActivation {
  enum class Kind : uint8_t {
    None,
    Relu,
    Sigmoid,
    Tanh,
    Softplus,
    LeakyRelu,
    HardSigmoid,
    Silu,
    Clip,
    Softsign,
    ThresholdedRelu,
    ScaledTanh,
    ParametricSoftplus,
    Elu,
    Selu,
  };
  Kind kind;
  float alpha = 0;
  float beta = 0;

  explicit FusedActivation(OnnxNode& node)
      : kind(node.choose<Kind>(
            "activation",
            {"", "Relu", "Sigmoid", "Tanh", "Softplus", "LeakyRelu", "HardSigmoid", "Silu", "Clip",
             "Softsign", "ThresholdedRelu", "ScaledTanh", "ParametricSoftplus", "Elu", "Selu"})) {}

  Wire operator()(Wire x) const {
    using enum UnaryKind;
    Expander& e = *x.expander;
    const auto apply = [&](UnaryKind function, Wire to) {
      return e(Unary{function, alpha, beta}, {to});
    };
    switch (kind) {
      case Kind::None:
        return x;
      case Kind::Silu:
        return x * apply(Sigmoid, x);
      case Kind::Clip:
        return e(Clip{}, {x, e.number(alpha), e.number(beta)});
      case Kind::Softsign:
        return x / (apply(Abs, x) + 1);
      case Kind::ThresholdedRelu:
        return x * e(Binary{BinaryKind::Greater}, {x, e.number(alpha)});
      case Kind::ScaledTanh:
        return apply(Tanh, x * beta) * alpha;
      case Kind::ParametricSoftplus:
        return apply(Softplus, x * beta) * alpha;
      case Kind::Elu:
      case Kind::Selu: {
        const Wire positive = apply(Relu, x);
        return (positive + (apply(Exp, x - positive) - 1) * alpha) *
               (kind == Kind::Selu ? beta : 1);
      }
      default:
        constexpr std::array kFunctions{Relu, Sigmoid, Tanh, Softplus, LeakyRelu, HardSigmoid};
        return apply(kFunctions[static_cast<size_t>(kind) - 1], x);
    }
  }
};

void lowerFusedConv(OnnxNode& node) {
  using enum FusedActivation::Kind;
  FusedActivation activation(node);
  auto parameters = node.get<std::vector<float>>("activation_params", {});
  const size_t needed = activation.kind == LeakyRelu                                ? 1
                        : activation.kind == Clip || activation.kind == HardSigmoid ? 2
                                                                                    : 0;
  if (parameters.size() < needed) {
    fail(ErrorCode::Model, "its activation needs ", needed, " parameters, but has ",
         parameters.size());
  }
  parameters.resize(2);
  activation.alpha = parameters[0];
  activation.beta = parameters[1];
  node.expand([=, conv = readConv(node)](Expander& e) {
    const Wire result = e(conv, {e.input(0), e.input(1), e.input(2)});
    e.output(activation(e.input(3) ? result + e.input(3) : result));
  });
}

void lowerFusedGemm(OnnxNode& node) {
  using enum FusedActivation::Kind;
  FusedActivation activation(node);
  const auto kind = activation.kind;
  activation.alpha = node.get<float>("activation_alpha", kind == LeakyRelu     ? 0.01F
                                                         : kind == HardSigmoid ? 0.2F
                                                         : kind == Selu        ? 1.6732632F
                                                                               : 1);
  const auto beta = node.get<float>("activation_beta", 0.5F);
  const auto gamma = node.get<float>("activation_gamma", 1.050701F);
  activation.beta = kind == Selu ? gamma : beta;
  node.expand(
      [=, rule = GemmRule::read(node)](Expander& e) { e.output(activation(rule.apply(e))); });
}

/// `movesRows` takes the rows of each matrix from the first axis.
Wire fusedMatMulOperand(Wire x, bool transposes, bool movesRows) {
  if (!transposes && !movesRows) return x;
  Ints order(x.expander->rank(x));
  if (order.size() < 2) return x;
  std::iota(order.begin(), order.end(), 0);
  if (movesRows) std::rotate(order.begin(), order.begin() + 1, order.end() - 1);
  if (transposes) std::swap(order[order.size() - 2], order.back());
  return x.expander->transpose(x, order);
}

void lowerFusedMatMul(OnnxNode& node) {
  const auto alpha = node.get<float>("alpha", 1);
  const std::array flags{node.get<bool>("transA", false), node.get<bool>("transBatchA", false),
                         node.get<bool>("transB", false), node.get<bool>("transBatchB", false)};
  node.expand([=](Expander& e) {
    const Wire a = fusedMatMulOperand(e.input(0), flags[0], flags[1]);
    const Wire product = e(MatMul{}, {a, fusedMatMulOperand(e.input(1), flags[2], flags[3])});
    e.output(alpha == 1 ? product : product * alpha);
  });
}

constexpr auto kMicrosoftMatmulAdapters = std::to_array<Adapter>({
    {"FusedConv", 1, {2, 4}, 1, lowerFusedConv},
    {"FusedGemm", 1, {2, 3}, 1, lowerFusedGemm},
    {"FusedMatMul", 1, 2, 1, lowerFusedMatMul},
});

}  // namespace

Adapters microsoftMatmulAdapters() { return kMicrosoftMatmulAdapters; }

}  // namespace stridewise::onnx
