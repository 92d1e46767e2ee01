#include "kernels/recurrent/lstm.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/elementwise/binary.h"
#include "kernels/elementwise/unary.h"

namespace stridewise::kernels {
namespace {

/// The kinds that have a vector kernel, in the order of `CellActivation::Kind`.
constexpr std::array kVectorActivations{UnaryKind::Sigmoid,   UnaryKind::Tanh,
                                        UnaryKind::Relu,      UnaryKind::Softplus,
                                        UnaryKind::LeakyRelu, UnaryKind::HardSigmoid};

double rareActivation(const CellActivation& activation, double x) {
  using enum CellActivation::Kind;
  switch (activation.kind) {
    case Softsign:
      return x / (1 + std::abs(x));
    case Affine:
      return activation.alpha * x + activation.beta;
    case ScaledTanh:
      return activation.alpha * std::tanh(activation.beta * x);
    case ThresholdedRelu:
      return x < activation.alpha ? 0 : x;
    default:
      return x < 0 ? activation.alpha * std::expm1(x) : x;
  }
}

/// Arithmetic on rows of one length.
template <class T>
struct CellRows {
  Index size;

  void apply(BinaryKind kind, const T* a, const T* b, T* out) const {
    arithmeticKernel(kind, dtypeOf<T>())
        .run(reinterpret_cast<std::byte*>(out), {stream(a), stream(b)}, size);
  }

  void addProduct(const T* a, const T* b, T* out) const {
    for (Index i = 0; i < size; ++i) out[i] += a[i] * b[i];
  }

  void activate(const CellActivation& activation, const T* in, T* out) const {
    if (const auto kind = static_cast<size_t>(activation.kind); kind < kVectorActivations.size()) {
      unaryKernel(kVectorActivations[kind], dtypeOf<T>())
          .run(reinterpret_cast<std::byte*>(out),
               {stream(in), {}, activation.alpha, activation.beta}, size);
    } else {
      for (Index i = 0; i < size; ++i) out[i] = static_cast<T>(rareActivation(activation, in[i]));
    }
  }

  void clipAndActivate(const CellActivation& activation, T limit, T* row) const {
    if (std::isfinite(limit)) {
      for (Index i = 0; i < size; ++i) row[i] = std::min(std::max(row[i], -limit), limit);
    }
    activate(activation, row, row);
  }

  static Stream stream(const T* row) { return {reinterpret_cast<const std::byte*>(row)}; }
};

/// Activates one gate's row in place, and returns it.
template <class T>
T* openGate(const LstmCell& cell, const LstmStep<T>& step, Index gate) {
  const CellRows<T> rows{step.size};
  T* row = step.gates + gate * step.size;
  if (step.peepholes) rows.addProduct(step.peepholes + gate * step.size, step.state, row);
  rows.clipAndActivate(cell.gate, cell.clip, row);
  return row;
}

}  // namespace

template <class T>
void advanceLstm(const LstmCell& cell, const LstmStep<T>& step) {
  const CellRows<T> allGates{4 * step.size};
  allGates.apply(BinaryKind::Add, step.gates, step.recurrence, step.gates);
  if (step.bias) {
    allGates.apply(BinaryKind::Add, step.gates, step.bias, step.gates);
    allGates.apply(BinaryKind::Add, step.gates, step.bias + allGates.size, step.gates);
  }

  const CellRows<T> rows{step.size};
  const T* input = openGate(cell, step, 0);
  T* forget = openGate(cell, step, 2);
  if (cell.couplesGates)
    std::transform(input, input + step.size, forget, [](T x) { return 1 - x; });
  T* candidate = step.gates + 3 * step.size;
  rows.clipAndActivate(cell.candidate, cell.clip, candidate);
  rows.apply(BinaryKind::Mul, step.state, forget, step.state);
  rows.addProduct(input, candidate, step.state);

  // The output gate's peephole sees the new state.
  const T* output = openGate(cell, step, 1);
  rows.activate(cell.output, step.state, step.hidden);
  rows.apply(BinaryKind::Mul, step.hidden, output, step.hidden);
}

template void advanceLstm(const LstmCell&, const LstmStep<float>&);
template void advanceLstm(const LstmCell&, const LstmStep<double>&);

}  // namespace stridewise::kernels
